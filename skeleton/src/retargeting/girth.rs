//! How thick a character's trunk is.

use glam::DVec3;
use player_motion::statistics::quantile;

/// The trunk is measured in this many bands of equal height, from the hip joints to the shoulders.
const BANDS: usize = 5;

/// The share of a band's vertices that its girth must hold. The rest are buckles, bags and the like.
const INSIDE: f64 = 0.9;

/// How far a character's skin is from the line between its hip joints and its shoulders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrunkGirth {
    /// From below: the distances to either side, to the front and to the back, in metres.
    pub bands: [DVec3; BANDS],
}

impl TrunkGirth {
    /// Measures the vertices of a trunk's mesh, or gives `None` if there are none. X is to the left and Y to the
    /// back, in metres, and Z runs from 0 at the hip joints to 1 at the shoulders.
    pub fn of(vertices: &[DVec3]) -> Option<Self> {
        let band = |index: usize| {
            let middle = (index as f64 + 0.5) / BANDS as f64;
            // A coarse mesh has few vertices in a band, and a plain box has none, so the band grows.
            [0.1, 0.2, 0.4, f64::INFINITY].into_iter().find_map(|reach| {
                let near: Vec<_> = vertices.iter().filter(|it| (it.z - middle).abs() <= reach).collect();
                let side = quantile(near.iter().map(|it| it.x.abs()), INSIDE)?;
                let [front, back] = [-1.0, 1.0].map(|way| quantile(near.iter().map(|it| it.y * way), INSIDE));
                let girth = DVec3::new(side, front?, back?);
                let is_whole =
                    near.len() >= 8 && girth.min_element() > 0.0 && side > 0.25 * (girth.y + girth.z);
                (is_whole || reach.is_infinite()).then_some(girth)
            })
        };
        let bands: Vec<_> = (0..BANDS).map(band).collect::<Option<_>>()?;
        Some(Self { bands: bands.try_into().ok()? })
    }

    /// The same at every height.
    pub(super) fn even(girth: DVec3) -> Self {
        Self { bands: [girth; BANDS] }
    }

    /// The girth at a height from 0 to 1.
    pub(super) fn at(&self, height: f64) -> DVec3 {
        let position = (height * BANDS as f64 - 0.5).clamp(0.0, (BANDS - 1) as f64);
        self.bands[position as usize].lerp(self.bands[position.ceil() as usize], position.fract())
    }
}
