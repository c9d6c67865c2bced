//! Known answers of the vector space.

use std::collections::BTreeMap;

use crate::support::Notes;

fn weights(notes: &Notes, arguments: &[&str]) -> BTreeMap<String, f64> {
    serde_json::from_value(notes.json(&[&["vectors"], arguments].concat())["weights"].take()).unwrap()
}

pub fn terms(notes: &Notes, arguments: &[&str]) -> Vec<String> {
    weights(notes, arguments).into_keys().collect()
}

fn trees() -> Notes {
    Notes::new(&[
        ("0.txt", "oak oak oak elm fir"),
        ("1.txt", "elm yew yew"),
        ("2.txt", "fir ash oak elm"),
        ("3.txt", "pine"),
    ])
}

#[test]
fn the_textbook_example_gives_its_weights() {
    let notes = Notes::new(&[
        ("1.txt", "苹果 发布 新款 手机"),
        ("2.txt", "苹果 是 一种 水果"),
        ("3.txt", "手机 市场 竞争 激烈"),
    ]);
    for (file, term, expected) in [
        ("1.txt", "苹果", "0.101"),
        ("1.txt", "手机", "0.101"),
        ("2.txt", "苹果", "0.101"),
        ("3.txt", "手机", "0.101"),
        ("3.txt", "市场", "0.275"),
    ] {
        let weight = weights(&notes, &["--tf", "length", "--idf", "plain", "--norm", "none", file])[term];
        assert_eq!(format!("{weight:.3}"), expected, "{term} in {file}");
    }
}

#[test]
fn raw_counts_give_the_weights_of_scikit_learn() {
    // From TfidfVectorizer() of scikit-learn 1.9.1.
    let recorded: [&[(&str, f64)]; 4] = [
        &[("elm", 0.248014802597), ("fir", 0.306347622431), ("oak", 0.919042867294)],
        &[("elm", 0.30403549376), ("yew", 0.952660704834)],
        &[("ash", 0.614226084422), ("elm", 0.392052553255), ("fir", 0.484262900036), ("oak", 0.484262900036)],
        &[("pine", 1.0)],
    ];
    let notes = trees();
    for (number, expected) in recorded.into_iter().enumerate() {
        let ours = weights(&notes, &["--tf", "raw", &format!("{number}.txt")]);
        assert!(ours.len() == expected.len() && expected.iter().all(|(t, w)| (ours[*t] - w).abs() < 1e-10), "{ours:?}");
    }
}

#[test]
fn every_scheme_follows_its_formula() {
    let notes = Notes::new(&[("a.txt", "oak oak oak the elm"), ("b.txt", "elm yew"), ("c.txt", "elm of")]);
    let (length, mean, documents) = (5.0, 3.0, 3.0);
    let tf = |scheme, n: f64| match scheme {
        "raw" => n,
        "length" => n / length,
        "log" => 1.0 + n.ln(),
        _ => n * 2.2 / (n + 1.2 * (0.25 + 0.75 * length / mean)),
    };
    let idf = |scheme, df: f64| match scheme {
        "smooth" => ((documents + 1.0) / (df + 1.0)).ln() + 1.0,
        "plain" => (documents / df).ln(),
        "laplace" => (documents / (df + 1.0)).ln().max(0.0),
        _ => (documents / (df + 1.0)).ln() + 1.0,
    };
    for t in ["raw", "length", "log", "bm25"] {
        for i in ["smooth", "plain", "laplace", "laplace-one"] {
            let (oak, elm) = (tf(t, 3.0) * idf(i, 1.0), tf(t, 1.0) * idf(i, 3.0));
            for (norm, scale) in [("none", 1.0), ("l2", oak.hypot(elm))] {
                let ours = weights(&notes, &["--tf", t, "--idf", i, "--norm", norm, "a.txt"]);
                let is_close = |term, weight: f64| (ours.get(term).unwrap_or(&0.0) - weight / scale).abs() < 1e-10;
                assert!(
                    is_close("oak", oak) && is_close("elm", elm) && is_close("the", 0.0),
                    "{t} {i} {norm}: {ours:?}"
                );
            }
        }
    }
    let defaults = weights(&notes, &["--tf", "log", "--idf", "smooth", "--norm", "l2", "a.txt"]);
    assert_eq!(weights(&notes, &["a.txt"]), defaults);
}

#[test]
fn a_title_counts_twice() {
    let notes = Notes::new(&[("a.md", "# oak\n\nelm"), ("b.md", "---\ntitle: yew\n---\nfir")]);
    for (file, title, body) in [("a.md", "oak", "elm"), ("b.md", "yew", "fir")] {
        let ours = weights(&notes, &["--tf", "raw", file]);
        assert!((ours[title] / ours[body] - 2.0).abs() < 1e-10, "{ours:?}");
    }
}

#[test]
fn markup_urls_names_and_property_keys_are_no_terms() {
    let text = "---\ncolour: red\n---\n**oak** [elm](trunk.md) <https://bark.example/leaf> <span>fir</span> &amp;";
    assert_eq!(terms(&Notes::new(&[("forest.md", text)]), &["forest.md"]), ["elm", "fir", "oak", "red"]);
}

#[test]
fn frequency_bounds_and_a_cap_narrow_vectors_but_not_search() {
    let notes = trees();
    assert_eq!(terms(&notes, &["--min-df", "2", "2.txt"]), ["elm", "fir", "oak"]);
    assert_eq!(terms(&notes, &["--min-df", "0.75", "2.txt"]), ["elm"]);
    assert_eq!(terms(&notes, &["--max-df", "1", "2.txt"]), ["ash"]);
    assert_eq!(terms(&notes, &["--max-df", "0.5", "2.txt"]), ["ash", "fir", "oak"]);
    assert_eq!(terms(&notes, &["--max-terms", "1", "2.txt"]), ["elm"]);
    assert_eq!(notes.json(&["search", "--min-df", "2", "ash"])["total"], 1);
}

#[test]
fn a_vector_of_zeros_has_no_neighbours() {
    let notes = Notes::new(&[("a.md", "oak"), ("b.md", "oak")]);
    assert_eq!(notes.json(&["similar", "--idf", "plain", "a.md"])["similar"], serde_json::json!([]));
    assert!(weights(&notes, &["--idf", "plain", "a.md"]).values().all(|weight| *weight == 0.0));
}
