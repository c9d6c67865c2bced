//! Tantivy, fed with riffle's own analysis.
//!
//! One stored field holds the stems, the Han characters and jieba's words, with positions. That is
//! one pass over the text, and less than riffle keeps: no words as written, and no vectors.

use std::collections::HashMap;
use std::ops::Bound;
use std::path::Path;

use anyhow::Result;
use riffle::bench::{Analysis, TokenKind, stem};
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, MoreLikeThisQuery, Query, RangeQuery, TermQuery};
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};
use tantivy::{DocAddress, Index, IndexReader, IndexWriter, ReloadPolicy, Term, doc};

use crate::stage::Text;

const MEMORY_PER_THREAD: usize = 100 << 20;

/// As many as riffle builds with.
pub fn threads() -> usize {
    rayon::current_num_threads().min(8)
}

/// Documents are known by their place in the texts that it was built from.
pub struct Peer {
    analysis: &'static Analysis,
    writer: IndexWriter,
    reader: IndexReader,
    number: Field,
    body: Field,
}

impl Peer {
    /// With no `directory`, in memory.
    pub fn build(analysis: &'static Analysis, texts: &[Text], directory: Option<&Path>) -> Result<Self> {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("riffle")
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let number = schema.add_u64_field("number", INDEXED | FAST);
        let body = schema.add_text_field("body", TextOptions::default().set_indexing_options(indexing) | STORED);
        let index = match directory {
            Some(directory) => Index::create_in_dir(directory, schema.build())?,
            None => Index::create_in_ram(schema.build()),
        };
        index.tokenizers().register("riffle", Tokens::new(analysis));
        let mut writer: IndexWriter = index.writer_with_num_threads(threads(), threads() * MEMORY_PER_THREAD)?;
        for (at, (_, text)) in (0u64..).zip(texts) {
            writer.add_document(doc!(number => at, body => text.as_str()))?;
        }
        writer.commit()?;
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { analysis, writer, reader, number, body })
    }

    pub fn documents(&self) -> usize {
        self.reader.searcher().num_docs() as usize
    }

    /// BM25 over any of the words. An unfinished last word is also a prefix, which is not scored.
    pub fn search(&self, typed: &str) -> Result<Vec<DocAddress>> {
        let (term, mut clauses) = (|text: &str| Term::from_field_text(self.body, text), Vec::<Box<dyn Query>>::new());
        let mut last_word = None;
        self.analysis.tokens(typed, |text, kind| {
            clauses.push(Box::new(TermQuery::new(term(&stem(text)), IndexRecordOption::WithFreqs)));
            if kind == TokenKind::Word {
                last_word = Some(text.to_owned());
            }
        });
        if let Some(start) = last_word.filter(|_| typed.ends_with(|c: char| c.is_ascii_alphanumeric())) {
            let end = format!("{start}{}", char::MAX);
            clauses.push(Box::new(RangeQuery::new(Bound::Included(term(&start)), Bound::Excluded(term(&end)))));
        }
        self.best(&BooleanQuery::union(clauses), 10)
    }

    /// MoreLikeThis, which searches for the document's 25 heaviest terms. Its default of two
    /// occurrences for a term would leave a short note with none.
    pub fn similar(&self, document: DocAddress) -> Result<Vec<DocAddress>> {
        let mut best =
            self.best(&MoreLikeThisQuery::builder().with_min_term_frequency(1).with_document(document), 11)?;
        best.retain(|other| *other != document);
        best.truncate(10);
        Ok(best)
    }

    fn best(&self, query: &dyn Query, limit: usize) -> Result<Vec<DocAddress>> {
        let best = self.reader.searcher().search(query, &TopDocs::with_limit(limit).order_by_score())?;
        Ok(best.into_iter().map(|(_, address)| address).collect())
    }

    pub fn address(&self, number: usize) -> Result<DocAddress> {
        Ok(self.best(&TermQuery::new(Term::from_field_u64(self.number, number as u64), IndexRecordOption::Basic), 1)?
            [0])
    }

    pub fn numbers(&self, addresses: &[DocAddress]) -> Result<Vec<usize>> {
        let searcher = self.reader.searcher();
        let number = |address: &DocAddress| {
            let column = searcher.segment_reader(address.segment_ord).fast_fields().u64("number")?;
            Ok(column.first(address.doc_id).unwrap_or_default() as usize)
        };
        addresses.iter().map(number).collect()
    }

    /// Replaces a document, and makes that visible.
    pub fn edit(&mut self, number: usize, text: &str) -> Result<()> {
        self.writer.delete_term(Term::from_field_u64(self.number, number as u64));
        self.writer.add_document(doc!(self.number => number as u64, self.body => text))?;
        self.writer.commit()?;
        Ok(self.reader.reload()?)
    }
}

/// Turns riffle's pushed tokens into the stream that tantivy pulls.
#[derive(Clone)]
struct Tokens {
    analysis: &'static Analysis,
    /// riffle stems each distinct word once, so the peer may too.
    stems: HashMap<String, String, foldhash::fast::RandomState>,
    /// Kept between documents, so that their strings are allocated once.
    tokens: Vec<Token>,
}

struct Stream<'a> {
    tokens: &'a mut [Token],
    taken: usize,
}

impl Tokens {
    fn new(analysis: &'static Analysis) -> Self {
        Self { analysis, stems: HashMap::default(), tokens: Vec::new() }
    }
}

impl Tokenizer for Tokens {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        let (mut len, mut position) = (0, 0);
        self.analysis.tokens(text, |text, kind| {
            if len == self.tokens.len() {
                self.tokens.push(Token::default());
            }
            let token = &mut self.tokens[len];
            token.text.clear();
            token.text.push_str(match kind {
                TokenKind::Character | TokenKind::Compound => text,
                TokenKind::Word | TokenKind::Part => match self.stems.get(text) {
                    Some(known) => known,
                    None => self.stems.entry(text.into()).or_insert(stem(text).into()),
                },
            });
            position += usize::from(matches!(kind, TokenKind::Word | TokenKind::Character));
            token.position = position;
            len += 1;
        });
        Stream { tokens: &mut self.tokens[..len], taken: 0 }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        self.taken += 1;
        self.taken <= self.tokens.len()
    }

    fn token(&self) -> &Token {
        &self.tokens[self.taken - 1]
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.tokens[self.taken - 1]
    }
}
