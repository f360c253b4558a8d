//! Uses the server as a person does, on a program that is right: types it, and deletes lines of it.

use std::ops::{AddAssign, Range};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::client::Client;

const KEYWORDS: &str = "addrspace align and anytype asm break callconv catch comptime const continue defer else enum \
    errdefer error export extern fn for if inline noinline opaque or orelse packed pub return struct switch test try \
    union unreachable var volatile while _";

/// How many names the server knew, and those that it did not.
#[derive(Default)]
pub struct Score {
    pub hits: usize,
    pub misses: Vec<String>,
    /// The unknown names whose own declaration has been deleted, which are not among the misses.
    pub orphans: usize,
}

impl Score {
    pub fn share(&self) -> f64 {
        self.hits as f64 / (self.hits + self.misses.len()) as f64
    }

    fn count(&mut self, is_hit: bool, text: &str, name: &Range<usize>) {
        match is_hit {
            true => self.hits += 1,
            false => self.misses.push(text[..name.end].rsplit('\n').next().unwrap().trim().into()),
        }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.orphans += other.orphans;
        self.misses.extend(other.misses);
    }
}

/// The identifiers of a text without multiline strings or character literals, and without the `@` of builtins.
fn names(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut offset) = (Vec::new(), 0);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let word = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(rest.len());
        if word > 0 && !first.is_ascii_digit() && !KEYWORDS.split(' ').any(|keyword| keyword == &rest[..word]) {
            found.push(offset..offset + word);
        }
        offset += match first {
            '"' => rest[1..].find('"').unwrap() + 2,
            _ if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            _ => word.max(first.len_utf8()),
        };
    }
    found
}

/// Whether a name is made up there, so that nothing could offer it.
fn is_new(text: &str, name: &Range<usize>) -> bool {
    let (line, after) = (text[..name.start].rsplit('\n').next().unwrap(), &text[name.end..]);
    let is_capture = line.rsplit_once(" |").is_some_and(|(_, since)| !since.contains('|') && !since.starts_with(' '));
    let is_pointee = line.ends_with("*const ") || line.ends_with("]const ") || line.ends_with(") const ");
    (["const ", "var ", "fn "].iter().any(|keyword| line.ends_with(keyword)) && !is_pointee)
        || after.starts_with(':')
        || is_capture
}

/// An example that is open in a server of its own.
pub struct Session {
    client: Client,
    path: PathBuf,
    text: String,
    /// Whether to ask after every character, and not only where a name begins.
    asks_always: bool,
}

impl Session {
    /// The example's header may name a target.
    pub fn open(path: &Path, asks_always: bool) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let target = text.split_whitespace().skip_while(|&word| word != "-target").nth(1);
        let mut client = Client::start(json!({ "initializationOptions": { "target": target } }));
        client.open(path, &text);
        Self { client, path: path.into(), text, asks_always }
    }

    pub fn close(self) {
        self.client.shut_down();
    }

    /// Types the whole text into an empty file.
    pub fn type_at_the_end(&mut self) -> Score {
        self.type_range(0..self.text.len(), "")
    }

    /// Types each indented line, while all the others are there.
    pub fn type_in_the_middle(&mut self) -> Score {
        let (mut score, text) = (Score::default(), self.text.clone());
        for line in lines(&text).filter(|line| text[line.clone()].starts_with(' ')) {
            score += self.type_range(line.start..line.end - 1, &text[line.end - 1..]);
        }
        score
    }

    /// Counts the names that were among the completions. No request may fail, and no diagnostic be of a bug.
    fn type_range(&mut self, range: Range<usize>, rest: &str) -> Score {
        let (mut score, text) = (Score::default(), self.text.clone());
        let names: Vec<_> = names(&text).into_iter().filter(|name| !is_new(&text, name)).collect();
        for offset in range.filter(|&offset| text.is_char_boundary(offset)) {
            let (typed, name) = (&text[..offset], names.iter().find(|name| name.start == offset));
            if name.is_none() && !self.asks_always {
                continue;
            }
            self.client.change(&self.path, &format!("{typed}{rest}"));
            if self.asks_always {
                let shown = self.client.diagnostics(&self.path, |_| true);
                assert!(!Value::from(shown).to_string().contains("internal error"), "{typed}");
            }
            let items = self.client.ask("completion", &self.path, typed, json!({}));
            let items = items.as_array().unwrap_or_else(|| panic!("{items} after {typed}"));
            if let Some(name) = name {
                let is_next =
                    |item: &Value| item["label"].as_str().unwrap().trim_start_matches('@') == &text[name.clone()];
                score.count(items.iter().any(is_next), &text, name);
            }
        }
        score
    }

    /// For each line that has code: its text, and the names of the other lines that still have a meaning without it.
    ///
    /// A name has a semantic token just if it has a hover, so one request counts them all. `uses_hover` asks for each.
    pub fn delete_each_line(&mut self, uses_hover: bool) -> Vec<(String, Score)> {
        let whole = self.text.clone();
        let code = lines(&whole)
            .filter(|line| !whole[line.clone()].trim().is_empty() && !whole[line.clone()].trim().starts_with("//"));
        let mut scores = Vec::new();
        for line in code {
            let declared = names(&whole).into_iter().filter(|name| line.contains(&name.start) && is_new(&whole, name));
            let gone: Vec<_> = declared.map(|name| &whole[name]).collect();
            let score = self.known_names(&[&whole[..line.start], &whole[line.end..]].concat(), &gone, uses_hover);
            scores.push((whole[line].trim().into(), score));
        }
        scores
    }

    fn known_names(&mut self, text: &str, gone: &[&str], uses_hover: bool) -> Score {
        self.client.change(&self.path, text);
        let tokens = self.client.ask("semanticTokens/full", &self.path, "", json!({}));
        let (mut starts, mut line, mut column) = (Vec::new(), 0, 0);
        let line_starts: Vec<_> = lines(text).map(|line| line.start).collect();
        for token in serde_json::from_value::<Vec<usize>>(tokens["data"].clone()).unwrap().chunks(5) {
            (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
            starts.push(line_starts[line] + column);
        }
        let mut score = Score::default();
        for name in names(text).iter().filter(|name| !text[..name.start].ends_with('@')) {
            let is_known = starts.contains(&name.start);
            if uses_hover {
                let hover = self.client.ask("hover", &self.path, &text[..name.start], json!({}));
                assert_eq!(hover["contents"].is_object(), is_known, "{}", &text[..name.end]);
            }
            match !is_known && gone.contains(&&text[name.clone()]) {
                true => score.orphans += 1,
                false => score.count(is_known, text, name),
            }
        }
        score
    }
}

/// With their line ends.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_inclusive('\n').scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())..*end))
}
