//! The pose at one place in a track: its own clips, those launched over them, and the joins where they meet.

use player_motion::{PIPS_PER_BEAT, Pip};

use crate::join::{LONGEST_GLIDE, RecentCut, SparePoses};
use crate::place::TrackPlace;
use crate::{Clip, PoseMixer, Track};

/// Fades that lie this deep under later ones are taken as finished, which bounds the work for a pose.
const MAX_FADE_DEPTH: usize = 8;
/// The pips in which the seam of a loop or a queued jump is closed.
const LOOP_JOIN: i64 = PIPS_PER_BEAT as i64;

pub(crate) struct TrackClips<'a> {
    pub mixer: &'a PoseMixer,
    pub track: &'a Track,
    /// Where the song before left the rig.
    pub entry_pose: Option<&'a [f32]>,
}

impl TrackClips<'_> {
    /// As many joins are followed back, one under another, as there are `spare` sets of poses.
    pub(crate) fn shown(&self, place: TrackPlace, pose: &mut [f32], spare: &mut [SparePoses]) {
        self.unjoined(place, pose);
        if let (Some(cut), [poses, deeper @ ..]) = (self.recent_cut(place), spare) {
            let at = |pips_after: i64| place.earlier((cut.age - pips_after) as i32);
            let [before, last, first, second] = poses;
            self.shown(at(-1), last, deeper);
            self.unjoined(at(0), first);
            // After that only the place on the floor is still on its way.
            if cut.age < cut.length {
                self.shown(at(-2), before, deeper);
                self.unjoined(at(1), second);
            }
            cut.apply(self.mixer, pose, poses);
        }
        self.add_faded_launches(place, pose);
    }

    /// The newest launch, if it has a join: its clip, its age, and its age when the track takes over again.
    fn joined_launch(&self, place: TrackPlace) -> Option<(&Clip, i64, i64)> {
        let (clip, launch) = self.track.launched(place.launched[0]?).filter(|(clip, _)| clip.join > 0)?;
        let own_end = (!self.track.clips().is_empty()).then_some(clip.span.end);
        let end = own_end.into_iter().chain(launch.let_go_at).min();
        Some((clip, launch.age.0.into(), end.map_or(i64::MAX, |end| end.0.into())))
    }

    fn unjoined(&self, place: TrackPlace, pose: &mut [f32]) {
        let Some((clip, age, _)) = self.joined_launch(place).filter(|(_, age, end)| age < end) else {
            return self.own_clips(place, pose);
        };
        // It starts where the track had the body, and facing that way.
        let placing = self.mixer.body().filter(|_| !self.track.clips().is_empty()).map(|body| {
            self.own_clips(place.earlier(age as i32), pose);
            (body, body.ground(pose) * body.ground(clip.pose(Pip(0))).inverse())
        });
        pose.copy_from_slice(clip.pose(Pip(age as i32)));
        placing.into_iter().for_each(|(body, by)| body.place(pose, by));
    }

    fn recent_cut(&self, place: TrackPlace) -> Option<RecentCut> {
        let after = |age: i64, length: i64| RecentCut { age, length, longest_glide: LONGEST_GLIDE };
        // A join is over two pips before the next lap, so that no lap depends on the one before.
        let lapped = |age: i64, length: i64, lap: i64| RecentCut {
            age,
            length: length.min(lap - 2),
            longest_glide: LONGEST_GLIDE.min(lap - 2),
        };
        let start_or_repeat = |clip: &Clip, age: i64| match clip.poses.row_count() {
            rows if clip.looped && age - i64::from(clip.poses.pips().start.0) >= rows => {
                lapped((age - i64::from(clip.poses.pips().start.0)) % rows, clip.join.into(), rows)
            }
            _ => after(age, clip.join.into()),
        };
        let cut = match self.joined_launch(place) {
            Some((clip, age, end)) if age < end => start_or_repeat(clip, age),
            launch => {
                let handed_back = launch.map(|(clip, age, end)| after(age - end, clip.join.into()));
                let seam = place.laps[0].filter(|_| self.mixer.is_figure).map(|laps| {
                    let [pip, start, end] = [place.pip, laps.start, laps.end].map(|it| i64::from(it.0));
                    if laps.is_jump {
                        after(pip - start, LOOP_JOIN)
                    } else {
                        lapped(pip - start, LOOP_JOIN, end - start)
                    }
                });
                let own =
                    self.track.begun(place.pip).last().filter(|it| it.join > 0 && place.pip < it.span.end);
                let own = own.map(|clip| start_or_repeat(clip, clip.age(place.pip)));
                [handed_back, seam, own].into_iter().flatten().min_by_key(|it| it.age)?
            }
        };
        let lasts = if self.mixer.body().is_some() { cut.length.max(cut.longest_glide) } else { cut.length };
        (cut.length > 0 && (0..lasts).contains(&cut.age)).then_some(cut)
    }

    fn own_clips(&self, TrackPlace { pip, laps, .. }: TrackPlace, pose: &mut [f32]) {
        match (self.track.begun(pip), self.track.clips().first()) {
            ([], Some(first)) if first.fade == 0 || self.entry_pose.is_none() => {
                pose.copy_from_slice(first.pose(pip));
            }
            (begun, _) => {
                // After a loop's first pass, the clips before its start are no longer what was playing.
                let is_inside = |clip: &&Clip| Some(clip.at) > laps[0].map(|it| it.start);
                self.layer(
                    begun,
                    pip,
                    begun.iter().rev().take_while(is_inside).count().min(MAX_FADE_DEPTH),
                    pose,
                );
            }
        }
    }

    fn layer(&self, clips: &[Clip], pip: Pip, depth: usize, pose: &mut [f32]) {
        let Some((clip, earlier)) = clips.split_last() else {
            return pose.copy_from_slice(self.entry_pose.unwrap_or(self.mixer.neutral()));
        };
        let pip = clip.nearest(pip);
        let can_fade = depth > 0 && (self.entry_pose.is_some() || !earlier.is_empty());
        let weight = if can_fade { clip.weight(clip.age(pip)) } else { 1.0 };
        if weight < 1.0 {
            self.layer(earlier, pip, depth - 1, pose);
        }
        self.mixer.blend(pose, clip.pose(pip), weight);
    }

    fn add_faded_launches(&self, TrackPlace { pip, launched, .. }: TrackPlace, pose: &mut [f32]) {
        let [newest, earlier, _] = launched.map(|launch| self.track.launched(launch?));
        let Some((clip, launch)) = newest.filter(|(clip, _)| clip.join == 0) else { return };
        // The launch before shows only through the newest one's fade.
        let earlier = earlier.filter(|_| clip.weight(launch.age.0.into()) < 1.0);
        for (clip, launch) in earlier.into_iter().chain([(clip, launch)]) {
            self.mixer.blend(pose, clip.pose(launch.age), self.track.launched_weight(clip, launch, pip));
        }
    }
}
