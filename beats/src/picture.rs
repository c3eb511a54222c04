//! A song's waveform, beats, tempo and sections as a PNG: the whole song on top, and then rows to read closely.

use std::convert::Infallible;
use std::ops::Range;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_7X13};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};
use player_documents::{Error, Result, number, printable};
use player_motion::{PIPS_PER_BEAT, Pip, Seconds, TempoCurve};

use crate::{FoundTempo, verdict};

const WIDTH: i32 = 1600;
const MARGIN: i32 = 56;
const ACROSS: i32 = WIDTH - 2 * MARGIN;
const LINE: i32 = 16;
const ROW: i32 = 104;
const ROW_SECONDS: f64 = 30.0;
const MOST_ROWS: f64 = 40.0;
const PAPER: Rgb888 = Rgb888::WHITE;
const INK: Rgb888 = Rgb888::new(30, 30, 36);
const PALE: Rgb888 = Rgb888::new(242, 243, 246);
const WAVE: Rgb888 = Rgb888::new(168, 180, 196);
const BEAT: Rgb888 = Rgb888::new(40, 100, 200);
const DOWNBEAT: Rgb888 = Rgb888::new(200, 30, 40);
const DOUBT: Rgb888 = Rgb888::new(255, 232, 170);
const SECTIONS: [(u8, u8, u8); 6] =
    [(166, 206, 227), (178, 223, 138), (253, 191, 111), (202, 178, 214), (251, 174, 173), (141, 211, 199)];

/// Rows of red, green and blue bytes.
struct Canvas(Vec<u8>);

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, self.0.len() as u32 / 3 / WIDTH as u32)
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> std::result::Result<(), Infallible> {
        let inside = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| inside.contains(pixel.0)) {
            self.0[3 * (at.y * WIDTH + at.x) as usize..][..3].copy_from_slice(&[
                colour.r(),
                colour.g(),
                colour.b(),
            ]);
        }
        Ok(())
    }
}

impl Canvas {
    fn fill(&mut self, x: Range<i32>, y: Range<i32>, colour: Rgb888) {
        let area = Rectangle::new(Point::new(x.start, y.start), Size::new(x.len() as u32, y.len() as u32));
        let Ok(()) = self.fill_solid(&area, colour);
    }

    /// As much of the text as fits.
    fn write(&mut self, text: &str, x: Range<i32>, top: i32, colour: Rgb888) {
        let text = String::from_iter(text.chars().take(x.len() / FONT_7X13.character_size.width as usize));
        let style = MonoTextStyle::new(&FONT_7X13, colour);
        let Ok(_) = Text::with_baseline(&text, Point::new(x.start, top + 1), style, Baseline::Top).draw(self);
    }
}

/// Draws a stretch of the song across the picture.
struct Strip<'a> {
    canvas: &'a mut Canvas,
    tempo: &'a FoundTempo,
    curve: &'a TempoCurve,
    during: Range<f64>,
    length: f64,
}

/// The bytes of the PNG. Only beats that were heard in a song have a waveform under them.
pub fn picture(tempo: &FoundTempo, title: &str) -> Result<Vec<u8>> {
    let curve = TempoCurve::new(&tempo.beats.map, Seconds(0.0));
    let curve = &curve.ok_or_else(|| Error::malformed("its beats are too close together to tell apart"))?;
    let last_beat = tempo.beats.map.anchors().last().map_or(0.0, |anchor| anchor.seconds.to_f64());
    let length = tempo.hearing.as_ref().map_or(last_beat.max(ROW_SECONDS), |it| it.length.0);
    let row_seconds = (ROW_SECONDS * (length / ROW_SECONDS / MOST_ROWS).ceil()).min(length);
    let (rows, first_row) = ((length / row_seconds - 1e-3).ceil() as i32, 290);
    let mut canvas = Canvas(vec![PAPER.r(); (3 * WIDTH * (first_row + rows * ROW)) as usize]);
    let verdict = tempo.hearing.as_ref().map_or(String::new(), |it| format!("   {}", verdict(it.confidence)));
    canvas.write(&format!("{}{verdict}", printable(title)), MARGIN..WIDTH / 2, 12, INK);
    for (index, (name, colour)) in
        [("downbeat", DOWNBEAT), ("beat", BEAT), ("listen here", DOUBT)].into_iter().enumerate()
    {
        let left = WIDTH - MARGIN - 300 + 100 * index as i32;
        canvas.fill(left..left + 10, 14..24, colour);
        canvas.write(name, left + 16..WIDTH, 12, INK);
    }
    let mut whole = Strip { canvas: &mut canvas, tempo, curve, during: 0.0..length, length };
    whole.sections(40);
    whole.waveform(40 + LINE..140);
    whole.tempo(150..240);
    whole.times(242);
    for row in 0..rows {
        let (start, top) = (f64::from(row) * row_seconds, first_row + row * ROW);
        let mut strip =
            Strip { canvas: &mut canvas, tempo, curve, during: start..start + row_seconds, length };
        strip.sections(top);
        strip.waveform(top + LINE..top + ROW - 2 * LINE + 6);
        strip.beats(top + LINE..top + ROW - 2 * LINE + 6);
        strip.canvas.write(&clock(start), 4..MARGIN, top + 40, INK);
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, canvas.size().height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut it| it.write_image_data(&canvas.0)).map_err(std::io::Error::from)?;
    Ok(bytes)
}

fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}

impl Strip<'_> {
    fn x(&self, seconds: f64) -> i32 {
        let share = (seconds.min(self.length) - self.during.start) / (self.during.end - self.during.start);
        MARGIN + (share.clamp(0.0, 1.0) * f64::from(ACROSS)).round() as i32
    }

    fn seconds(&self, x: i32) -> f64 {
        self.during.start + (self.during.end - self.during.start) * f64::from(x - MARGIN) / f64::from(ACROSS)
    }

    fn columns(&self) -> Range<i32> {
        MARGIN..self.x(self.length)
    }

    fn sections(&mut self, top: i32) {
        let sections = &self.tempo.beats.sections;
        let sound = |index: usize| self.tempo.hearing.as_ref().map(|it| &it.sections[index]);
        let mut kinds = Vec::new();
        for (index, section) in sections.iter().enumerate() {
            let first = sound(index).and_then(|it| it.repeats).unwrap_or(index);
            kinds.extend((first == index).then_some(index));
            let (red, green, blue) = SECTIONS[kinds.partition_point(|&it| it < first) % SECTIONS.len()];
            let end = sections.get(index + 1).map_or(self.length, |next| self.curve.seconds_at(next.beat).0);
            let (left, right) = (self.x(self.curve.seconds_at(section.beat).0), self.x(end) - 1);
            let energy = sound(index).map_or(String::new(), |it| format!("  energy {:.2}", it.energy));
            let label =
                format!("{}{}", printable(&section.name), if right - left > 120 { &energy } else { "" });
            self.canvas.fill(left..right, top..top + LINE, Rgb888::new(red, green, blue));
            self.canvas.write(&label, left + 3..right, top, INK);
        }
    }

    fn waveform(&mut self, y: Range<i32>) {
        self.canvas.fill(self.columns(), y.clone(), PALE);
        let Some(hearing) = &self.tempo.hearing else { return };
        for doubt in &hearing.doubts {
            self.canvas.fill(self.x(doubt.during.start.0)..self.x(doubt.during.end.0), y.clone(), DOUBT);
        }
        let envelope = &hearing.envelope;
        let (loudest, middle) =
            (envelope.iter().max().map_or(1, |&it| i32::from(it).max(1)), y.start.midpoint(y.end));
        for x in self.columns() {
            let index = |x| {
                ((self.seconds(x) / self.length * envelope.len() as f64) as usize).min(envelope.len() - 1)
            };
            let peak = envelope[index(x)..index(x + 1).max(index(x) + 1)]
                .iter()
                .max()
                .map_or(0, |&it| i32::from(it));
            let reach = peak * (y.len() as i32 / 2 - 2) / loudest;
            self.canvas.fill(x..x + 1, middle - reach..middle + reach + 1, WAVE);
        }
    }

    fn tempo(&mut self, y: Range<i32>) {
        let (slowest, fastest) = self.curve.bpm_range().into_inner();
        let spare = 0.03 * fastest;
        let height = |bpm: f64| {
            y.end - ((bpm - slowest + spare) / (fastest - slowest + 2.0 * spare) * y.len() as f64) as i32
        };
        self.canvas.fill(self.columns(), y.clone(), PALE);
        for x in self.columns() {
            let [from, to] = [x, x + 1].map(|x| height(self.curve.bpm_at(Seconds(self.seconds(x)))));
            self.canvas.fill(x..x + 1, from.min(to) - 1..from.max(to) + 1, BEAT);
        }
        let label = |bpm: f64| number((bpm * 10.0).round() / 10.0);
        self.canvas.write(&label(fastest), 4..MARGIN, height(fastest) - LINE / 2, INK);
        if height(slowest) - height(fastest) >= LINE {
            self.canvas.write(&label(slowest), 4..MARGIN, height(slowest) - LINE / 2, INK);
        }
        self.canvas.write("BPM", WIDTH - MARGIN + 6..WIDTH, y.start.midpoint(y.end) - LINE / 2, INK);
    }

    fn times(&mut self, top: i32) {
        let step = 10.0 * (self.length / 160.0).ceil();
        for seconds in (0..=(self.length / step) as usize).map(|count| count as f64 * step) {
            let x = self.x(seconds);
            self.canvas.fill(x..x + 1, top..top + LINE, INK);
            self.canvas.write(&clock(seconds), x + 4..WIDTH, top + 2, INK);
        }
    }

    /// With the bars' numbers underneath. Where beats would crowd, only downbeats are drawn.
    fn beats(&mut self, y: Range<i32>) {
        let (bars, mut free_from) = (self.tempo.beats.bars.clone().unwrap_or_default(), 0);
        for x in self.columns() {
            let [here, next, soon] =
                [x, x + 1, x + 5].map(|x| self.curve.beat_at(Seconds(self.seconds(x))).0);
            let beat = (here - 1e-9).ceil();
            let pip = Pip((beat * f64::from(PIPS_PER_BEAT)) as i32);
            let bar = bars.at(pip);
            if beat >= next - 1e-9 {
                continue;
            } else if bar.beat_of(pip) == 0 {
                self.canvas.fill(x..x + 2, y.start..y.end + 3, DOWNBEAT);
                if x >= free_from {
                    self.canvas.write(&(bar.number + 1).to_string(), x + 4..WIDTH, y.end, DOWNBEAT);
                    free_from = x + 40;
                }
            } else if soon < beat + 1.0 {
                self.canvas.fill(x..x + 1, y.start + 10..y.end - 10, BEAT);
            }
        }
    }
}
