//! The command that opens a file in the user's editor. No shell ever sees the file's name.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// `file` is absolute, so it cannot be taken for an option.
pub(super) fn command(file: &Path, line: u32) -> Result<Command, String> {
    let set = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
    let editor = set("VISUAL").or_else(|| set("EDITOR")).unwrap_or(if cfg!(windows) { "notepad" } else { "vi" }.into());
    // An unquoted path with spaces or backslashes in it is still one program.
    let words = if Path::new(&editor).is_absolute() && Path::new(&editor).is_file() {
        Ok(vec![editor])
    } else {
        shell_words::split(&editor)
    };
    let words = words.map_err(|error| format!("cannot read $VISUAL or $EDITOR: {error}"))?;
    let (program, options) = words.split_first().ok_or("$VISUAL or $EDITOR names no program")?;
    let mut command = Command::new(program);
    command.args(options).args(place(program, file, line));
    Ok(command)
}

/// An editor that we do not know gets the file alone.
fn place(program: &str, file: &Path, line: u32) -> Vec<OsString> {
    let mut with_line = OsString::from(file);
    with_line.push(format!(":{line}"));
    let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.split(['.', '-']).next().unwrap_or_default() {
        "vi" | "vim" | "nvim" | "gvim" | "mvim" | "view" | "nano" | "pico" | "emacs" | "emacsclient" | "micro"
        | "kak" | "joe" | "mg" | "gedit" => {
            vec![format!("+{line}").into(), file.into()]
        }
        "hx" | "helix" | "subl" | "zed" => vec![with_line],
        "code" | "codium" | "cursor" => vec!["--goto".into(), with_line],
        _ => vec![file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let arguments = |program| place(program, Path::new("/n/a.md"), 7).join(" ".as_ref());
        for program in ["vim", "/usr/bin/nvim", "vim.basic", "nano", "emacs", "emacsclient"] {
            assert_eq!(arguments(program), "+7 /n/a.md");
        }
        assert_eq!(arguments("hx"), "/n/a.md:7");
        assert_eq!(arguments("code-insiders"), "--goto /n/a.md:7");
        assert_eq!(arguments("ed"), "/n/a.md");
    }
}
