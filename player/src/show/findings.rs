//! What is found wrong with a show, and on which line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

/// A value, and the line of the show file that it is on.
#[derive(Clone, Debug)]
pub(crate) struct At<T> {
    pub line: usize,
    pub value: T,
}

/// Faults and warnings, each at its line.
#[derive(Debug)]
pub(crate) struct Findings {
    path: PathBuf,
    faults: Vec<At<String>>,
    warnings: Vec<At<String>>,
}

impl Findings {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.into(), faults: Vec::new(), warnings: Vec::new() }
    }

    pub(crate) fn fault(&mut self, line: usize, cause: impl Display) {
        self.faults.push(At { line, value: format!("{cause:#}") });
    }

    pub(crate) fn warn(&mut self, line: usize, cause: impl Display) {
        self.warnings.push(At { line, value: cause.to_string() });
    }

    /// Keeps an error as a fault, so that the search for others can go on.
    pub(crate) fn check<T>(&mut self, line: usize, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.fault(line, error)).ok()
    }

    pub(crate) fn faults(&self) -> Vec<String> {
        self.in_order(&self.faults)
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.in_order(&self.warnings)
    }

    /// All the faults as one error, or else the warnings.
    pub(crate) fn verdict(&self) -> Result<Vec<String>> {
        if self.faults.is_empty() {
            Ok(self.warnings())
        } else {
            Err(anyhow!(self.faults().join("\nerror: ")))
        }
    }

    fn in_order(&self, findings: &[At<String>]) -> Vec<String> {
        let mut findings: Vec<_> = findings.iter().collect();
        findings.sort_by_key(|finding| finding.line);
        findings.dedup_by_key(|finding| (finding.line, finding.value.clone()));
        findings
            .iter()
            .map(|At { line, value }| format!("{}: line {line}: {value}", self.path.display()))
            .collect()
    }
}
