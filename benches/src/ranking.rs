//! nDCG@10 with linear gains, on a collection whose documents are graded for each query.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use riffle::{Library, Options, Request};
use serde::Deserialize;

#[derive(Deserialize)]
struct Record {
    id: String,
    #[serde(default)]
    title: String,
    text: String,
}

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

fn records(file: &Path) -> Result<Vec<Record>> {
    let records: Result<_, _> = serde_json::Deserializer::from_str(&read(file)?).into_iter().collect();
    records.with_context(|| file.display().to_string())
}

/// File names are searched too, so these spell their number in consonants that no query holds.
fn file_name(number: usize) -> String {
    let letters: String =
        format!("{number:07}").bytes().map(|digit| char::from(b"bcdfghjklm"[usize::from(digit - b'0')])).collect();
    format!("qx{letters}.md")
}

fn discounted(gains: impl IntoIterator<Item = u32>) -> f64 {
    (2..12).zip(gains).map(|(rank, gain)| f64::from(gain) / f64::from(rank).log2()).sum()
}

pub fn run(collection: &Path) -> Result<()> {
    let (qrels, mut grades) = (read(&collection.join("qrels.tsv"))?, HashMap::<_, HashMap<_, u32>>::new());
    for line in qrels.lines() {
        let [query, document, grade] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("qrels.tsv: expected a query, a document and a grade in {line:?}")
        };
        // Some collections grade a useless document below zero.
        grades.entry(query).or_default().insert(document, grade.parse::<i32>()?.max(0).unsigned_abs());
    }
    let (scratch, mut ids) = (tempfile::tempdir()?, HashMap::new());
    let folder = scratch.path().join("notes");
    fs::create_dir(&folder)?;
    for (number, Record { id, title, text }) in records(&collection.join("docs.jsonl"))?.into_iter().enumerate() {
        let heading = if title.is_empty() { title } else { format!("# {}\n\n", title.replace('\n', " ")) };
        fs::write(folder.join(file_name(number)), heading + &text)?;
        ids.insert(file_name(number), id);
    }
    let (cache_dir, config_dir) = (Some(scratch.path().join("cache")), Some(scratch.path().join("config")));
    let library = Library::open(&folder, &Options { cache_dir, config_dir, ..Options::default() })?;

    let mut scores = Vec::new();
    for query in records(&collection.join("queries.jsonl"))? {
        let Some(grades) = grades.get(query.id.as_str()).filter(|all| all.values().any(|grade| *grade > 0)) else {
            continue;
        };
        // Plain, finished words: a collection's punctuation is not meant as operators.
        let typed = query.text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ") + " ";
        let hits = library.snapshot().search(&Request::new(typed))?.hits;
        let gains = hits.iter().map(|hit| grades.get(ids[&hit.path.to_string()].as_str()).copied().unwrap_or(0));
        let mut ideal: Vec<_> = grades.values().copied().collect();
        ideal.sort_by(|a, b| b.cmp(a));
        scores.push(discounted(gains) / discounted(ideal));
    }
    let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
    println!("{}: nDCG@10 {mean:.4} over {} queries and {} documents", collection.display(), scores.len(), ids.len());
    Ok(())
}
