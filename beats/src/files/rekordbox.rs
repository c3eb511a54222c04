//! The beat grid of one track of a collection that rekordbox has exported as XML.

use percent_encoding::percent_decode_str;
use player_documents::{Result, Within, quoted, require};
use player_motion::BeatMap;

use super::choice::{Candidate, TrackChoice};
use super::grid_points::{GridPoint, to_track};
use super::tempo_track::{checked_bpm, finite, quarter_notes};
use super::xml::Element;
use crate::{FoundTempo, Origin};

const MAX_TRACKS: usize = 200_000;

/// What has been read of a collection so far.
#[derive(Default)]
pub(super) struct Collection {
    tracks: Vec<Candidate>,
    /// Each track's length in seconds, and its grid. A fault in one grid must not refuse the other tracks.
    grids: Vec<(f64, Result<Vec<GridPoint>>)>,
    points: usize,
}

impl Collection {
    pub(super) fn take(&mut self, element: &Element) -> Result<()> {
        match (element.path, self.grids.last_mut()) {
            ("/DJ_PLAYLISTS/COLLECTION/TRACK", _) => {
                require!(self.tracks.len() < MAX_TRACKS => TooLarge, "more than the {MAX_TRACKS} tracks that a collection may have");
                self.tracks.push(names(element)?);
                self.grids.push((element.number("TotalTime").unwrap_or(0.0), Ok(Vec::new())));
            }
            ("/DJ_PLAYLISTS/COLLECTION/TRACK/TEMPO", Some((_, grid))) => {
                self.points += 1;
                BeatMap::check_room(self.points)?;
                match (point(element).within(|| format!("line {}", element.line)), &mut *grid) {
                    (Ok(point), Ok(points)) => points.push(point),
                    (Err(error), Ok(_)) => *grid = Err(error),
                    (_, Err(_)) => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn into_tempo(mut self, origin: Origin, choice: &TrackChoice) -> Result<FoundTempo> {
        require!(!self.tracks.is_empty(), "this rekordbox collection has no tracks");
        let chosen = choice.among(&self.tracks, "tracks")?;
        let ((end, points), name) = (self.grids.swap_remove(chosen), quoted(&self.tracks[chosen].names[0]));
        let points = points?;
        require!(
            !points.is_empty(),
            "the track {name} has no beat grid; analyse it in rekordbox, and export the collection with its grids"
        );
        to_track(points, end)?.into_tempo("rekordbox collection", "rekordbox beat grid", origin)
    }
}

fn names(track: &Element) -> Result<Candidate> {
    let (title, artist, location) = (track.text("Name")?, track.text("Artist")?, track.text("Location")?);
    let file = percent_decode_str(location.rsplit('/').next().unwrap_or("")).decode_utf8_lossy();
    let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
    let title = if title.is_empty() { stem.into() } else { title };
    let shown = if artist.is_empty() { title.clone() } else { format!("{artist} - {title}") };
    Ok(Candidate { number: track.text("TrackID")?, names: vec![shown, title, stem.into(), file.into()] })
}

fn point(tempo: &Element) -> Result<GridPoint> {
    let (metre, position) = (tempo.text("Metro")?, tempo.text("Battito")?);
    let count = metre.split('/').next().filter(|count| !count.is_empty()).unwrap_or("4");
    Ok(GridPoint {
        line: tempo.line,
        seconds: tempo.number("Inizio")?,
        bpm: checked_bpm(tempo.number("Bpm")?)?,
        // The grid's own beats are counted, whatever note they are called.
        bar: finite(count).and_then(|count| quarter_notes(count, 4.0)).within(|| "Metro")?,
        position: if position.is_empty() { 1.0 } else { tempo.number("Battito")?.round().max(1.0) },
    })
}
