//! The text of a show file, and the likely fix where it is not TOML.

use std::cell::RefCell;
use std::fmt::Display;

use player_documents::{Error, at_line, require};
use toml::de::DeTable;

use crate::Findings;

pub(super) fn to_text(bytes: &[u8]) -> Result<String, Error> {
    let text = player_documents::text(bytes)?;
    require!(
        !text.trim_ascii_start().starts_with('{'),
        "this is JSON, not a show file; `player --motion FILE` plays one motion"
    );
    // A path or a name with a lost letter would fail later, and less clearly.
    match text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(index) => Err(at_line(index + 1, "not valid UTF-8; save the file in that encoding")),
        // TOML forbids a carriage return alone, which is how old Mac editors end a line.
        None => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

pub(super) struct ShowText<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    pub findings: RefCell<&'a mut Findings>,
}

impl<'a> ShowText<'a> {
    pub(super) fn new(text: &'a str, findings: &'a mut Findings) -> Self {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        Self { text, line_starts, findings: RefCell::new(findings) }
    }

    /// `None` if the text is not TOML. Later errors on a line are mostly echoes of its first, and are left out.
    pub(super) fn parse(&self) -> Option<DeTable<'a>> {
        let (table, errors) = DeTable::parse_recoverable(self.text);
        let mut errors: Vec<_> = errors
            .iter()
            .map(|it| (self.line_of(it.span().map_or(0, |span| span.start)), it.message()))
            .collect();
        errors.sort_by_key(|(line, _)| *line);
        errors.dedup_by_key(|(line, _)| *line);
        for &(line, message) in &errors {
            let text = self.text[self.line_starts[line - 1]..].lines().next().unwrap_or("").trim_ascii();
            let shown: String = text.chars().take(60).collect();
            self.fault(line, format_args!("`{shown}`: {}", likely_fix(text, message).unwrap_or(message)));
        }
        errors.is_empty().then(|| table.into_inner())
    }

    pub(super) fn fault(&self, line: usize, cause: impl Display) {
        self.findings.borrow_mut().fault(line, cause);
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}

fn likely_fix(line: &str, message: &str) -> Option<&'static str> {
    let value = line.split_once('=').map(|(_, value)| value.split('#').next().unwrap_or(value).trim());
    let is_number = |text: &str| {
        text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) && !text.is_empty()
    };
    // What is outside quotes and comments, with a stand-in for each quoted part.
    let code = Vec::from_iter(line.split(['"', '\'']).step_by(2)).join("x");
    let code = code.split('#').next().unwrap_or_default();
    let words = || code.split([' ', '=', ',', '[', ']', '{', '}']);
    let keys =
        || code.rsplit('=').skip(1).filter_map(|before| before.rsplit([',', '{']).next()).map(str::trim);
    let is_address = |word: &str| word.split('.').count() >= 4 && word.split(['.', ':']).all(is_number);
    Some(match value {
        _ if message.contains("duplicate") && line.starts_with('[') => {
            "each of several tables needs double brackets, as in [[songs]]"
        }
        _ if message.contains("duplicate") => "this key is set twice; is a [[...]] line missing above it?",
        _ if code.contains(|it: char| it.is_whitespace() && !it.is_ascii()) => {
            "there is a no-break space or another unusual space here; type a plain one"
        }
        _ if code.contains(['\u{200B}', '\u{FEFF}', '\u{2060}']) => {
            "there is an invisible character here; type the line again"
        }
        _ if line.contains(['“', '”', '„', '‘', '’']) => "use straight quotes, not curly ones",
        Some(value) if value.contains('\\') => {
            "write a path with / between its folders, or in 'single quotes'"
        }
        Some(value)
            if value.split_once(',').is_some_and(|(whole, part)| is_number(whole) && is_number(part)) =>
        {
            "write decimals with a point"
        }
        _ if words()
            .any(|word| word.trim_start_matches(['-', '+']).strip_prefix('.').is_some_and(is_number)) =>
        {
            "write a 0 before the decimal point"
        }
        _ if words().any(|word| word.strip_suffix('.').is_some_and(is_number)) => {
            "write a 0 after the decimal point"
        }
        _ if words().any(is_address) && value.is_some() => "put the address in quotes",
        Some(value) if value.starts_with('[') && value.contains("]:") => "put the address in quotes",
        Some(value) if value.contains(':') && value.split([':', '.']).all(is_number) => {
            "write a number here; a time is in seconds, as 62.5"
        }
        _ if words().any(|word| {
            word.strip_prefix('0').and_then(|it| it.split('.').next()).is_some_and(is_number)
        }) =>
        {
            "write the number without leading zeros"
        }
        _ if keys().any(|key| key.contains(' ') || !key.is_ascii()) && !code.starts_with('[') => {
            "put a name in quotes if it has a space or an accent, as in \"Verse 1\" = 0"
        }
        Some(value) if ["true", "false", "yes", "no"].contains(&value.to_lowercase().as_str()) => {
            "write true or false"
        }
        Some(value)
            if !value.is_empty() && !value.contains(['"', '\'', '{', '[']) && message.contains("quot") =>
        {
            "put text in quotes"
        }
        None if line.contains(':') => "write key = value",
        _ => return None,
    })
}
