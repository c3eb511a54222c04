//! Choosing one set of beats from a file that holds several.

use std::cell::Cell;

use player_documents::{Error, Result, quoted};

const MOST_LISTED: usize = 10;

/// One of the songs, charts or columns that a user can ask for.
pub(super) struct Candidate {
    /// Tells it from others of the same name.
    pub(super) number: String,
    /// The first is the one that messages show.
    pub(super) names: Vec<String>,
}

/// The track that the user named, if any.
pub(super) struct TrackChoice<'a> {
    wanted: Option<&'a str>,
    is_used: Cell<bool>,
}

impl<'a> TrackChoice<'a> {
    pub(super) fn new(wanted: Option<&'a str>) -> Self {
        Self { wanted, is_used: Cell::new(false) }
    }

    pub(super) fn is_given(&self) -> bool {
        self.wanted.is_some()
    }

    /// The place of the one that was named, or of the only one. There must be a candidate. `plural` says what
    /// they are.
    pub(super) fn among(&self, candidates: &[Candidate], plural: &str) -> Result<usize> {
        self.is_used.set(true);
        let all = || Vec::from_iter(0..candidates.len());
        let refusal = |cause: String, places: Vec<usize>| {
            let shown = places.iter().take(MOST_LISTED).map(|&place| {
                let Candidate { number, names } = &candidates[place];
                format!("{} {}", quoted(number).trim_matches('"'), quoted(&names[0]))
            });
            let more = if places.len() > MOST_LISTED { ", and more" } else { "" };
            let list = shown.collect::<Vec<_>>().join(", ");
            Error::malformed(format!(
                "{cause}; choose by name or number with --track (`player beats` has it, \
                 and writes a beat map for any other command), or track in a show: {list}{more}"
            ))
        };
        let Some(typed) = self.wanted else {
            let count = candidates.len();
            return if count == 1 {
                Ok(0)
            } else {
                Err(refusal(format!("it holds {count} {plural}"), all()))
            };
        };
        let wanted = typed.trim().to_lowercase();
        let tests: [&dyn Fn(&Candidate) -> bool; 3] = [
            &|it| it.names.iter().any(|name| name.trim().to_lowercase() == wanted),
            &|it| it.number == wanted.trim_start_matches('#'),
            &|it| it.names[0].to_lowercase().contains(&wanted),
        ];
        let matching = |test: &&dyn Fn(&Candidate) -> bool| {
            Vec::from_iter(all().into_iter().filter(|&it| test(&candidates[it])))
        };
        match tests.iter().map(matching).find(|places| !places.is_empty()) {
            Some(places) if places.len() == 1 => Ok(places[0]),
            Some(places) => {
                Err(refusal(format!("{} of its {plural} match {}", places.len(), quoted(typed)), places))
            }
            None => Err(refusal(format!("none of its {plural} is {}", quoted(typed)), all())),
        }
    }

    /// A warning, if a track was named and there was nothing to choose.
    pub(super) fn unused(&self) -> Option<String> {
        let wanted = self.wanted.filter(|_| !self.is_used.get())?;
        Some(format!("it holds one set of beats, so the track {} is not looked for", quoted(wanted)))
    }
}
