//! What is found wrong with a show, and on which line.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use player_documents::Faults;

/// A value, and the line of the show file that it is on.
#[derive(Clone, Debug, Default)]
pub struct At<T> {
    /// From 1.
    pub line: usize,
    /// What is written there.
    pub value: T,
}

impl<T> At<T> {
    /// For a value that is on no line, such as a flag's.
    pub fn unplaced(value: T) -> Self {
        Self { line: 0, value }
    }
}

/// A value that has only moved to another line is the same.
impl<T: PartialEq> PartialEq for At<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// Where a show was written, which gives its line numbers their meaning.
#[derive(Clone, Debug)]
pub enum WrittenIn {
    /// A show file.
    File(PathBuf),
    /// On the command line. Line n stands for the nth of these flags, and line 0 for none in particular.
    Flags(Vec<String>),
}

impl Default for WrittenIn {
    fn default() -> Self {
        Self::Flags(Vec::new())
    }
}

/// A fault or a warning.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// From 1.
    pub line: usize,
    /// Without its place.
    pub text: String,
    /// Whether it stops the show from playing.
    pub is_fault: bool,
}

/// Faults and warnings, each at its line.
#[derive(Debug)]
pub struct Findings {
    written_in: WrittenIn,
    faults: Vec<At<String>>,
    warnings: Vec<At<String>>,
}

impl Findings {
    /// With nothing found yet.
    pub fn new(written_in: &WrittenIn) -> Self {
        Self { written_in: written_in.clone(), faults: Vec::new(), warnings: Vec::new() }
    }

    /// Notes what stops the show from playing.
    pub fn fault(&mut self, line: usize, cause: impl Display) {
        self.faults.push(At { line, value: format!("{cause:#}") });
    }

    /// Notes what may be a mistake.
    pub fn warn(&mut self, line: usize, cause: impl Display) {
        self.warnings.push(At { line, value: cause.to_string() });
    }

    /// Keeps an error as a fault, so that the search for others can go on.
    pub fn check<T>(&mut self, line: usize, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.fault(line, error)).ok()
    }

    /// In the order of their lines, each with its place.
    pub fn faults(&self) -> Vec<String> {
        self.in_order(&self.faults)
    }

    /// In the order of their lines, each with its place.
    pub fn warnings(&self) -> Vec<String> {
        self.in_order(&self.warnings)
    }

    /// The faults, and then the warnings.
    pub fn each(&self) -> Vec<Finding> {
        let all = self.faults.iter().map(|it| (it, true)).chain(self.warnings.iter().map(|it| (it, false)));
        let mut each = Vec::from_iter(all.map(|(it, is_fault)| Finding {
            line: it.line,
            text: it.value.clone(),
            is_fault,
        }));
        each.dedup();
        each
    }

    /// All the faults as one error, or else the warnings.
    pub fn verdict(&self) -> Result<Vec<String>> {
        if self.faults.is_empty() {
            Ok(self.warnings())
        } else {
            Err(Faults { each: self.faults(), details: Vec::new() }.into())
        }
    }

    fn in_order(&self, findings: &[At<String>]) -> Vec<String> {
        let mut findings: Vec<_> = findings.iter().collect();
        findings.sort_by_key(|finding| finding.line);
        findings.dedup_by_key(|finding| (finding.line, finding.value.clone()));
        let with_place = |At { line, value }: &At<String>| match &self.written_in {
            _ if *line == 0 => value.clone(),
            WrittenIn::File(path) => format!("{}: line {line}: {value}", path.display()),
            WrittenIn::Flags(flags) => format!("{}: {value}", flags[line - 1]),
        };
        findings.into_iter().map(with_place).collect()
    }
}
