//! Seeded notes for trying riffle at scale. A note depends only on its number.
//!
//! Words follow Zipf's law over an open vocabulary, so that new ones keep appearing as they do in
//! real text. The commonest are real; the rest are made of syllables, or of common characters.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

const TOPICS: usize = 200;
const NOTES_PER_FOLDER: usize = 500;
/// One note in this many is an edited copy of the one before.
const COPY_EVERY: usize = 100;
const ENGLISH: &str = "the of and to a in is that for it with as on be this are by or not from at an you can if we \
    have will when which use file time new one all more also set first system data using work note value list \
    function example server version command change running project problem search document meeting question";
const CHINESE: &str = "的 是 在 了 和 我们 一个 可以 这 有 不 也 使用 你 中 就 需要 如果 文件 系统 问题 时间 数据 工作 \
    方法 项目 用户 服务 命令 通过 进行 已经 因为 开始 学习 会议 计划 记录 缓存 网络 安装 设置 管理 开发 测试 结果";
const SYLLABLES: &str = "ter con pro al in re de com per ar an or ver tra sta mo ex na si lo ca ti men for pre ri la \
    dis cor mar ble gen sur ten par lin vi do ser pla gra net sho wel bri clu fa hy ju ke qui um op el str ack ost";
const ENDINGS: [&str; 8] = ["", "", "", "", "", "s", "ed", "ing"];
const CHARACTERS: &str = "人大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工能下过子说产种面而方后多定行学法所民得经\
    十三之进着等部度家电力里如水化高自二理起小物现实加量都两体制机当使点从业本去把性好应开它合还因由其些然前外天政四日那社义事平形相全表\
    间样与关各重新线内数正心反明看原又么利比或但质气第向道命此变条只没结解问意建月公无系军很情者最立代想已通并提直题程展五果料象员位入常\
    文总次品式活设及管特件长求老头基资边流路级少图山统接知较将组见计别手角期根论运农指几九区强放决西被干做必战先回则任取据处队南给色光门\
    即保治北造百规热领七海口东导器压志世金增争济阶油思术极交受联认六共权收证改清美再采转更单风切打白教速花带安场身车例真务具万每目至达走\
    积示议声报斗完类八离华名确才科张信马节话米整空元况今集温传土许步群广石记需段研界拉林律叫且究观越织装影算低持音众书布复容儿须际商非验\
    连断深难近矿千周委素技备半办青省列习响约支般史感劳便团往酸历市克何除消构府称太准精值号率族维划选标写存候毛亲快效斯院查江型眼王按格养";

struct Language {
    common: Vec<&'static str>,
    /// What the other words are made of.
    pieces: Vec<&'static str>,
    space: &'static str,
    comma: &'static str,
    stop: &'static str,
}

/// A rank from 0 on, with a frequency that falls as 1 / (rank + 3) ^ `exponent`.
fn zipf(random: &mut Rng, exponent: f64, ranks: f64) -> u64 {
    let [first, last] = [3.0, ranks + 3.0].map(|rank: f64| rank.powf(1.0 - exponent));
    ((first + random.f64() * (last - first)).powf(1.0 / (1.0 - exponent)) - 3.0) as u64
}

impl Language {
    fn spell(&self, rank: u64) -> String {
        if let Some(word) = self.common.get(rank as usize) {
            return (*word).into();
        }
        let mut random = Rng::with_seed(rank);
        // Rarer words are longer, and some pieces are much commoner than others.
        let pieces = 2 + rank.ilog(if self.space.is_empty() { 50_000 } else { 400 });
        (0..pieces).map(|_| self.pieces[(random.f64().powi(2) * self.pieces.len() as f64) as usize]).collect()
    }

    fn word(&self, random: &mut Rng, topic: usize) -> String {
        let rank = match random.u8(..100) {
            0..20 => 1000 + topic as u64 + TOPICS as u64 * zipf(random, 1.1, 500.0),
            20..96 => zipf(random, 1.15, 20_000.0),
            _ => 5000 * zipf(random, 1.8, 1000.0) + random.u64(..5000),
        };
        let is_inflected = rank >= self.common.len() as u64 && !self.space.is_empty();
        self.spell(rank) + if is_inflected { ENDINGS[random.usize(..ENDINGS.len())] } else { "" }
    }

    fn words(&self, random: &mut Rng, topic: usize, most: usize) -> String {
        (0..random.usize(most / 3..=most)).map(|_| self.word(random, topic)).collect::<Vec<_>>().join(self.space)
    }

    fn note(&self, random: &mut Rng, topic: usize) -> String {
        let mut note = format!("# {}\n\n", self.words(random, topic, 6));
        // Most notes are short, and a few are long.
        let length = 250 + (-700.0 * (1.0 - random.f64()).ln()) as usize;
        while note.len() < length {
            note += &self.words(random, topic, 12);
            match random.u8(..10) {
                0..4 => note += self.comma,
                4..8 => note += self.stop,
                _ => note.extend([self.stop.trim_end(), "\n\n"]),
            }
        }
        note + "\n"
    }
}

pub fn run(folder: &Path, count: usize) -> Result<()> {
    fs::create_dir_all(folder)?;
    ensure!(fs::read_dir(folder)?.next().is_none(), "{} is not empty", folder.display());
    let list = |words: &'static str| words.split_whitespace().collect();
    let english = Language { common: list(ENGLISH), pieces: list(SYLLABLES), space: " ", comma: ", ", stop: ". " };
    let characters = CHARACTERS.split_inclusive(|_| true).collect();
    let chinese = Language { common: list(CHINESE), pieces: characters, space: "", comma: "，", stop: "。" };
    (0..count).into_par_iter().try_for_each(|number| {
        let is_copy = number % COPY_EVERY == COPY_EVERY - 1;
        let original = number - usize::from(is_copy);
        let mut random = Rng::with_seed(!(original as u64));
        let (topic, language) = (random.usize(..TOPICS), if random.u8(..3) == 0 { &chinese } else { &english });
        let mut note = language.note(&mut random, topic);
        if is_copy {
            note += &language.words(&mut random, topic, 12);
        }
        let subfolder = folder.join(format!(
            "{}-{topic}/{}",
            english.spell(1000 + topic as u64),
            number / (TOPICS * NOTES_PER_FOLDER)
        ));
        let file = subfolder.join(format!("{}-{number}.md", english.word(&mut random, topic)));
        Ok(fs::write(&file, &note).or_else(|_| fs::create_dir_all(subfolder).and_then(|()| fs::write(&file, &note)))?)
    })
}
