//! Mends the breaches of glTF's rules that avatar tools commonly write, so that strict programs take an export.
//! None of this changes what a lenient one shows.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::Value;

use crate::glb_writer::{FLOAT, GlbWriter};
use crate::loose_json::{index, list};

pub(super) fn repair(glb: &mut GlbWriter) {
    let mut extensions = BTreeSet::from_iter(
        list(&glb.document["extensionsUsed"]).filter_map(Value::as_str).map(String::from),
    );
    remove_blanks(&mut glb.document, &mut extensions);
    if !extensions.is_empty() {
        glb.document["extensionsUsed"] = extensions.into_iter().collect();
    }
    // This optional hint is often a node that is not above all the joints.
    let skins = glb.document.get_mut("skins").and_then(Value::as_array_mut).into_iter().flatten();
    skins.filter_map(Value::as_object_mut).for_each(|skin| drop(skin.remove("skeleton")));

    let (mut positions, mut directions, mut weights) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for primitive in list(&glb.document["meshes"]).flat_map(|mesh| list(&mesh["primitives"])) {
        let attributes = &primitive["attributes"];
        positions
            .extend(list(&primitive["targets"]).chain([attributes]).filter_map(|it| index(&it["POSITION"])));
        directions.extend(["NORMAL", "TANGENT"].into_iter().filter_map(|name| index(&attributes[name])));
        // With more than four joints to a vertex, the weights of one accessor need not add up to 1.
        weights.extend(index(&attributes["WEIGHTS_0"]).filter(|_| attributes["WEIGHTS_1"].is_null()));
    }
    for accessor in 0..list(&glb.document["accessors"]).count() {
        let mend = match accessor {
            _ if directions.contains(&accessor) => make_unit,
            _ if weights.contains(&accessor) => make_whole,
            _ => |_: &mut [f32]| {},
        };
        let has_bounds =
            ["min", "max"].iter().any(|key| glb.document["accessors"][accessor].get(key).is_some());
        if let Some((values, width)) =
            edit_floats(glb, accessor, mend).or_else(|| sparse_offsets(glb, accessor))
            && (has_bounds || positions.contains(&accessor))
        {
            glb.state_bounds(accessor, &values, width);
        }
    }
}

/// Removes the nulls, empty lists and indices of -1 that stand for "none", and notes the extensions that are used.
fn remove_blanks(value: &mut Value, extensions: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| remove_blanks(item, extensions)),
        Value::Object(fields) => fields.retain(|key, field| {
            match (key.as_str(), &*field) {
                ("extensions", Value::Object(used)) => extensions.extend(used.keys().cloned()),
                ("extras", _) => {}
                _ => remove_blanks(field, extensions),
            }
            let is_no_index = field.as_i64() == Some(-1) && !["scale", "znear"].contains(&key.as_str());
            !(field.is_null() || is_no_index || field.as_array().is_some_and(Vec::is_empty))
        }),
        _ => {}
    }
}

fn make_unit(element: &mut [f32]) {
    if let Some(direction) = element.first_chunk_mut() {
        *direction = Vec3::from(*direction).normalize_or(Vec3::Y).into();
    }
    element.iter_mut().skip(3).for_each(|handedness| *handedness = handedness.signum());
}

fn make_whole(weights: &mut [f32]) {
    let total: f32 = weights.iter().map(|weight| weight.max(0.0)).sum();
    weights.iter_mut().for_each(|weight| *weight = if total > 0.0 { weight.max(0.0) / total } else { 0.0 });
    if total == 0.0 {
        weights[0] = 1.0;
    }
}

/// Passes each element of a plain accessor of floats through `mend`. Gives the new values and an element's width.
fn edit_floats(glb: &mut GlbWriter, accessor: usize, mend: fn(&mut [f32])) -> Option<(Vec<f32>, usize)> {
    let accessor = &glb.document["accessors"][accessor];
    let width = 1 + ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|&shape| accessor["type"] == shape)?;
    let view = glb.document["bufferViews"].get(index(&accessor["bufferView"])?)?;
    (accessor["componentType"] == FLOAT && accessor["sparse"].is_null()).then_some(())?;
    let bytes = glb.buffer.get_mut(index(&view["byteOffset"])?..)?.get_mut(..index(&view["byteLength"])?)?;
    let bytes = bytes.get_mut(index(&accessor["byteOffset"]).unwrap_or(0)..)?;
    let (mut values, stride) = (Vec::new(), index(&view["byteStride"]).unwrap_or(0).max(4 * width));
    for element in bytes.chunks_mut(stride).take(index(&accessor["count"])?) {
        let (words, start) = (element.as_chunks_mut::<4>().0.get_mut(..width)?, values.len());
        values.extend(
            words.iter().copied().map(f32::from_le_bytes).map(|it| if it.is_finite() { it } else { 0.0 }),
        );
        mend(&mut values[start..]);
        words.iter_mut().zip(&values[start..]).for_each(|(word, value)| *word = value.to_le_bytes());
    }
    Some((values, width))
}

/// The values of a morph target that stores only those that are not zero, with one zero to stand for the rest.
fn sparse_offsets(glb: &GlbWriter, accessor: usize) -> Option<(Vec<f32>, usize)> {
    let accessor = &glb.document["accessors"][accessor];
    (accessor["componentType"] == FLOAT && accessor["type"] == "VEC3" && accessor["bufferView"].is_null())
        .then_some(())?;
    let (count, stored) = (index(&accessor["sparse"]["count"])?, &accessor["sparse"]["values"]);
    let view = glb.document["bufferViews"].get(index(&stored["bufferView"])?)?;
    let bytes =
        glb.buffer.get(index(&view["byteOffset"])?..)?.get(index(&stored["byteOffset"]).unwrap_or(0)..)?;
    let values = bytes.as_chunks().0.get(..count.checked_mul(3)?)?.iter().copied().map(f32::from_le_bytes);
    let zero = (index(&accessor["count"])? > count).then_some([0.0; 3]);
    Some((values.chain(zero.into_iter().flatten()).collect(), 3))
}
