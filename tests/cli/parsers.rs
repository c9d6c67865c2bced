//! No mixture of markup makes a parser, or anything after it, fail.

use fastrand::Rng;
use riffle::{Library, Note, Progress, Request};

use crate::support::Notes;

const TEXT: &str = "word|Words|fooBar|a_b|C++|3.1|死锁|資料|。|，|が|한|e\u{301}|ﬁ|İ|㍿|😀|\u{200d}|\u{feff}| | | |\n|\n|\n\n|\r|\t|\x1b[1m|. ";
const MARKDOWN: &str = "# |## |===|---|*|**|_|~~|`|```|    |> |- |1. |- [ ] |[|]|(|)|[[|]]|![|](a.md)|[^1]|[^1]: |[a]: b|\\|\
                        #tag|&amp;|&#x4e2d;|&|<div>|</div>|<!--|-->|<|>|https://a.b/c|://|data:a/b;base64,QUJD|;base64,";
const HTML: &str = "<p>|</p>|<h1>|</h1>|<title>|</title>|<pre>|</pre>|<script>|</script>|<b>|<br>|<td>|<a href='|<img alt='|\
                    '>|<|>|</|<!--|-->|<![CDATA[|&eacute;|&#0;|&#13;|&|https://a.b/c|;base64,QUJD";
const PROPERTIES: &str =
    "\ntitle: |\ntags: |\naliases:|\n标签：|\n- |\n  |: |=|[|]|{|}|\"|'|,|#|&a |*a|!!binary |>|~|\n---\n|://";

fn mixture(random: &mut Rng, markup: &str, most: usize) -> String {
    let kinds = [TEXT, markup].map(|pieces| pieces.split('|').chain(["|"]).collect::<Vec<_>>());
    (0..random.usize(..most))
        .map(|_| *random.choice(&kinds).and_then(|pieces| random.choice(pieces)).unwrap())
        .collect()
}

fn exercise(extension: &str, seed: u64, make: impl Fn(&mut Rng) -> String) {
    let (notes, mut random) = (Notes::new(&[]), Rng::with_seed(seed));
    let texts: Vec<_> = (0..600).map(|_| make(&mut random)).collect();
    for (number, text) in texts.iter().enumerate() {
        notes.write(format!("{number}.{extension}"), text);
    }
    let text_of =
        |path: &riffle::DocPath| &texts[path.to_string().split('.').next().unwrap().parse::<usize>().unwrap()];
    let folder = Library::open(&notes.root, &notes.options()).unwrap().snapshot();
    // A parser's panic is caught, and shows as a skipped file.
    if let Some(skipped) = folder.skipped().unwrap().first() {
        panic!("{}: {:?}", skipped.reason, text_of(&skipped.path));
    }
    for note in folder.paths().into_iter().map(Note::from) {
        let text = text_of(note.path());
        assert!(
            folder.keywords(&note, 5).unwrap().iter().all(|k| k.weight.is_finite() && !k.text.is_empty()),
            "{text:?}"
        );
        assert!(folder.summary(&note, 3).unwrap().is_sorted_by_key(|sentence| sentence.line), "{text:?}");
        folder.links(note.path()).unwrap();
    }
    folder.duplicates(&[], 0.6, &Progress::default()).unwrap();
    let syntax = "\"|“|-|OR |#|tag:|title:|path:|modified:|ext:|sisuo|wrod";
    let random_queries: Vec<_> = (0..150).map(|_| (mixture(&mut random, syntax, 6), 5)).collect();
    for (query, limit) in
        ["word", "锁", "fi", "bar"].map(|query| (query.to_owned(), 600)).into_iter().chain(random_queries)
    {
        let mut request = Request::new(&query);
        (request.limit, request.explain) = (limit, true);
        for hit in folder.search(&request).unwrap().hits {
            let text = text_of(&hit.path);
            let is_sound = hit.score.is_finite()
                && hit.marks.is_sorted_by(|a, b| a.end <= b.start)
                && hit.marks.iter().all(|mark| hit.snippet.get(mark.clone()).is_some_and(|marked| !marked.is_empty()))
                && (1..=text.split(['\n', '\r']).count()).contains(&(hit.line as usize));
            assert!(is_sound, "{query:?} in {text:?}: {hit:?}");
        }
    }
}

#[test]
fn any_markdown_is_read() {
    exercise("md", 41, |random| mixture(random, MARKDOWN, 50));
}

#[test]
fn any_front_matter_is_read() {
    exercise("md", 42, |random| format!("---\nkey: {}\n---\nword", mixture(random, PROPERTIES, 30)));
}

#[test]
fn any_web_page_is_read() {
    exercise("html", 43, |random| mixture(random, HTML, 50));
}

#[test]
fn any_plain_text_is_read() {
    exercise("txt", 44, |random| mixture(random, MARKDOWN, 50));
}

#[test]
fn any_notebook_is_read() {
    exercise("ipynb", 45, |random| {
        let cell = |kind| serde_json::json!({ "cell_type": kind, "source": [mixture(random, MARKDOWN, 15), "word"] });
        serde_json::to_string_pretty(&serde_json::json!({ "cells": (["markdown", "code", "markdown"].map(cell)) }))
            .unwrap()
    });
}
