//! PDF, office files and e-books, from small files that are put together here.

use std::io::{Cursor, Write};

use crate::files::assert_skipped;
use crate::support::{Notes, marked};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

pub fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn relationship(kind: &str, target: &str) -> String {
    format!(
        "<Relationships xmlns='{SCHEMAS}/package/2006/relationships'><Relationship Id='r1' \
         Type='{SCHEMAS}/officeDocument/2006/relationships/{kind}' Target='{target}'/></Relationships>"
    )
}

/// The first part is the main one.
fn package(parts: &[(&str, &str)]) -> Vec<u8> {
    let types = format!("<Types xmlns='{SCHEMAS}/package/2006/content-types'/>");
    archive(
        &[&[("[Content_Types].xml", &*types), ("_rels/.rels", &relationship("officeDocument", parts[0].0))], parts]
            .concat(),
    )
}

fn docx(text: &str) -> Vec<u8> {
    let body = format!("<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>");
    package(&[(
        "word/document.xml",
        &format!("<w:document xmlns:w='{SCHEMAS}/wordprocessingml/2006/main'>{body}</w:document>"),
    )])
}

fn pptx(text: &str) -> Vec<u8> {
    let names = format!(
        "xmlns:p='{SCHEMAS}/presentationml/2006/main' xmlns:a='{SCHEMAS}/drawingml/2006/main' \
         xmlns:r='{SCHEMAS}/officeDocument/2006/relationships'"
    );
    let shape = format!("<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>");
    let list = "<p:sldIdLst><p:sldId id='256' r:id='r1'/></p:sldIdLst>";
    package(&[
        ("ppt/presentation.xml", &format!("<p:presentation {names}>{list}</p:presentation>")),
        ("ppt/_rels/presentation.xml.rels", &relationship("slide", "slides/slide1.xml")),
        ("ppt/slides/slide1.xml", &format!("<p:sld {names}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>")),
    ])
}

fn xlsx(text: &str) -> Vec<u8> {
    let names =
        format!("xmlns='{SCHEMAS}/spreadsheetml/2006/main' xmlns:r='{SCHEMAS}/officeDocument/2006/relationships'");
    let row = format!("<row r='1'><c r='A1' t='inlineStr'><is><t>{text}</t></is></c></row>");
    package(&[
        (
            "xl/workbook.xml",
            &format!("<workbook {names}><sheets><sheet name='S' sheetId='1' r:id='r1'/></sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", &relationship("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", &format!("<worksheet {names}><sheetData>{row}</sheetData></worksheet>")),
    ])
}

fn odt(text: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content xmlns:office='urn:oasis:names:tc:opendocument:xmlns:office:1.0' \
         xmlns:text='urn:oasis:names:tc:opendocument:xmlns:text:1.0'><office:body><office:text>\
         <text:p>{text}</text:p></office:text></office:body></office:document-content>"
    );
    archive(&[("mimetype", "application/vnd.oasis.opendocument.text"), ("content.xml", &content)])
}

/// All of an e-book but its chapters.
pub fn book_parts(items: &str, spine: &str) -> [(&'static str, String); 3] {
    let container = "<container xmlns='urn:oasis:names:tc:opendocument:xmlns:container'><rootfiles><rootfile \
                     full-path='book.opf' media-type='application/oebps-package+xml'/></rootfiles></container>";
    let book = format!(
        "<package xmlns='http://www.idpf.org/2007/opf' version='3.0'><metadata/>\
         <manifest>{items}</manifest><spine>{spine}</spine></package>"
    );
    [("mimetype", "application/epub+zip".into()), ("META-INF/container.xml", container.into()), ("book.opf", book)]
}

fn epub(text: &str) -> Vec<u8> {
    let parts = book_parts("<item id='a' href='a.xhtml' media-type='application/xhtml+xml'/>", "<itemref idref='a'/>");
    let chapter = ("a.xhtml", format!("<html xmlns='http://www.w3.org/1999/xhtml'><body><p>{text}</p></body></html>"));
    archive(&Vec::from_iter(parts.iter().chain([&chapter]).map(|(name, content)| (*name, content.as_str()))))
}

fn rtf(text: &str) -> Vec<u8> {
    let escaped: String = text.encode_utf16().map(|unit| format!("\\u{}?", unit as i16)).collect();
    format!("{{\\rtf1\\ansi {escaped}\\par}}").into()
}

/// Lines that are not ASCII are set in a standard Chinese font.
fn pdf(pages: &[&str], trailer: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 7 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".into(),
        "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [5 0 R] >>"
            .into(),
        "<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light \
         /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>"
            .into(),
        format!("<< /Filter /Standard /V 1 /R 2 /P -4 /O <{0}> /U <{0}> >>", "5a".repeat(32)),
    ];
    for page in pages {
        let show = |line: &str| match line.is_ascii() {
            true => format!("/L 12 Tf ({line}) Tj 0 -14 Td "),
            false => format!(
                "/C 12 Tf <{}> Tj 0 -14 Td ",
                String::from_iter(line.encode_utf16().map(|u| format!("{u:04X}")))
            ),
        };
        let stream = format!("BT 72 720 Td {}ET", page.lines().map(show).collect::<String>());
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {} 0 R \
             /Resources << /Font << /L 3 0 R /C 4 0 R >> >> >>",
            objects.len() + 2
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut table, size) = ("%PDF-1.4\n".to_owned(), String::new(), objects.len() + 1);
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let end = format!("trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{}\n%%EOF\n", file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{table}{end}").into()
}

#[test]
fn every_format_is_searched_and_compared_alike() {
    let text = "Harbour dredging starts soon, 港口疏浚工程即将开始";
    let notes = Notes::new(&[("a.md", text)]);
    for (path, bytes) in [
        ("b.DOCX", docx(text)),
        ("c.pptx", pptx(text)),
        ("d.xlsx", xlsx(text)),
        ("e.odt", odt(text)),
        ("f.epub", epub(text)),
        ("g.rtf", rtf(text)),
        ("really rtf.doc", rtf(text)),
    ] {
        notes.write(path, bytes);
    }
    assert_skipped(&notes.json(&["index"]), &[]);
    let results = notes.search("dredging 疏浚");
    assert_eq!(results["total"], 8);
    assert!(results["hits"].as_array().unwrap().iter().all(|hit| marked(hit) == "dredging疏浚"), "{results}");
    assert_eq!(notes.json(&["dupes"])["files"].as_array().unwrap().len(), 8);
}

#[test]
fn a_hit_in_a_pdf_names_its_page() {
    let notes = Notes::new(&[]);
    notes.write(
        "a.pdf",
        pdf(&["Annual report", "", "The harbour needs dred-\nging this year", "港口疏浚\n工程预算"], ""),
    );
    for (query, page) in [("annual", 1), ("dredging ", 3), ("\"疏浚工程\"", 4)] {
        assert_eq!(notes.best(query)["page"], page, "{query}");
    }
    assert!(notes.run(&["search", "harbour"]).out.starts_with("a.pdf page 3"));
}

#[test]
fn each_file_without_text_is_listed_with_its_reason() {
    let notes = Notes::new(&[("a.md", "text"), ("cut.pdf", "%PDF-1.7\n1 0 obj"), ("empty.xlsx", "")]);
    notes.write("cut.docx", &docx("text")[..200]);
    notes.write("locked.pdf", pdf(&["secret"], "/Encrypt 6 0 R /ID [<0102> <0102>]"));
    notes.write("scan.pdf", pdf(&["", ""], ""));
    let report = notes.json(&["index"]);
    let damaged = ["cut.pdf", "cut.docx", "empty.xlsx"].map(|path| (path, "damaged"));
    assert_skipped(&report, &[&damaged[..], &[("locked.pdf", "encrypted"), ("scan.pdf", "scanned")]].concat());
    assert_eq!(report["documents"], 1);
}

#[cfg(unix)]
mod extractor {
    use riffle::{Library, Options, Skip};

    use crate::support::{Notes, eventually};

    /// Options whose extractor notes each run in `../runs`, and then runs `script`.
    fn with_extractor(notes: &Notes, script: &str) -> Options {
        let script = format!("#!/bin/sh\necho >> '{}'\n{script}\n", notes.outside("runs").display());
        // Were it written here, another test's child could hold it open, and it would refuse to run.
        let install = "printf %s \"$0\" > ../extractor && chmod +x ../extractor";
        assert!(notes.program("sh").args(["-c", install, &script]).status().unwrap().success());
        Options { extractor: Some(notes.outside("extractor")), ..notes.options() }
    }

    #[test]
    fn one_that_hangs_crashes_or_floods_costs_its_file_and_runs_again_only_after_a_change() {
        for (script, seconds, reason) in
            [("exec sleep 60", 2, "too slow"), ("kill -KILL $$", 60, "damaged"), ("exec yes", 60, "too large")]
        {
            let notes = Notes::new(&[("a.md", "text")]);
            notes.configure("config.toml", format!("[limits]\nextraction-seconds = {seconds}\ntext-mib = 1"));
            let options = with_extractor(&notes, script);
            for (content, runs) in [(Some("one"), 1), (None, 1), (Some("two"), 2), (None, 2)] {
                content.into_iter().for_each(|content| notes.write("b.pdf", content));
                let folder = Library::open(&notes.root, &options).unwrap().snapshot();
                assert_eq!(folder.documents(), 1);
                assert!(folder.skipped().unwrap()[0].reason.to_string().starts_with(reason), "{script}");
                assert_eq!(std::fs::read(notes.outside("runs")).unwrap().len(), runs, "{script}");
            }
        }
    }

    #[test]
    fn slow_files_hold_up_no_others() {
        let notes = Notes::new(&[("z.md", "text")]);
        (0..10).for_each(|number| notes.write(format!("{number}.pdf"), "slow"));
        let gate = notes.outside("gate");
        notes.write(&gate, "");
        let options = with_extractor(&notes, &format!("while [ -e '{}' ]; do sleep 0.1; done", gate.display()));
        let library = Library::watch(&notes.root, &options, || {}).unwrap();
        eventually(1, || library.snapshot().documents());
        // More than the little that starts at once whatever else is running.
        notes.write("../y.md", "text ".repeat(60_000));
        std::fs::rename(notes.outside("y.md"), notes.path("y.md")).unwrap();
        eventually(2, || library.snapshot().documents());
        std::fs::remove_file(gate).unwrap();
        eventually(10, || library.snapshot().skipped().unwrap().len());
    }

    #[test]
    fn without_one_such_files_are_listed() {
        let notes = Notes::new(&[("a.pdf", "text")]);
        let library = Library::open(&notes.root, &Options { extractor: None, ..notes.options() }).unwrap();
        assert_eq!(library.snapshot().skipped().unwrap()[0].reason, Skip::NoExtractor);
    }
}
