//! An acceleration structure, as `--set` describes it.

use serde_json::{Map, Value, json};

use super::numbers::Number;
use super::shader_groups::HitGroups;
use crate::device::{Instance, PrimitiveKind, Shapes, Structure};

const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
/// Vulkan has 24 bits for an instance's custom index, and for its hit group.
const LARGEST_INDEX: u32 = (1 << 24) - 1;
const INSTANCE_FIELDS: [&str; 5] = ["geometries", "transform", "mask", "custom_index", "hit_group"];
const GEOMETRY_FIELDS: [&str; 4] = ["triangles", "indices", "boxes", "opaque"];

type Object = Map<String, Value>;

#[derive(Clone)]
pub struct Description {
    /// `None` until it is set. They are checked when they are whole, as `--set` may give them field by field.
    pub instances: Option<Vec<Object>>,
    pub hits: HitGroups,
}

impl Description {
    /// A field is set in every instance.
    pub fn set(&mut self, fields: &[&str], value: Value) -> Result<(), String> {
        match *fields {
            [] => self.instances = Some(objects(value)),
            [field] => {
                for instance in self.instances.get_or_insert_with(|| vec![Object::new()]) {
                    instance.insert(field.into(), value.clone());
                }
            }
            _ => return Err(format!("'{}' has no fields", fields[0])),
        }
        Ok(())
    }

    pub fn build(&self, instances: &[Object]) -> Result<Structure, String> {
        let instance =
            |(index, object)| self.instance(object).map_err(|problem| format!("in instance {index}, {problem}"));
        Ok(Structure { instances: instances.iter().enumerate().map(instance).collect::<Result<_, _>>()? })
    }

    fn instance(&self, object: &Object) -> Result<Instance, String> {
        check_fields(object, &[&GEOMETRY_FIELDS[..], &INSTANCE_FIELDS].concat())?;
        let is_opaque = opacity(object, !self.hits.has_any_hit)?;
        let geometries = match object.get("geometries") {
            None => vec![geometry(object, is_opaque)?],
            Some(_) if ["triangles", "indices", "boxes"].iter().any(|&field| object.contains_key(field)) => {
                return Err("there are 'geometries', so the triangles or boxes belong in those".into());
            }
            Some(list) => {
                let checked =
                    |part: &Object| check_fields(part, &GEOMETRY_FIELDS).and_then(|()| geometry(part, is_opaque));
                objects(list.clone()).iter().map(checked).collect::<Result<_, _>>()?
            }
        };
        let &(kind, _) = geometries.first().ok_or("there are no geometries")?;
        if geometries.iter().any(|(other, _)| *other != kind) {
            return Err("there are triangles and boxes, which need an instance each".into());
        }
        Ok(Instance {
            transform: object.get("transform").map_or(Ok(IDENTITY), transform)?,
            custom_index: integer(object, "custom_index", LARGEST_INDEX)?.unwrap_or(0),
            hit_group: self.hit_group(object, kind)?,
            mask: integer(object, "mask", u8::MAX.into())?.map_or(u8::MAX, |mask| mask as u8),
            kind,
            geometries: geometries.into_iter().map(|(_, shapes)| shapes).collect(),
        })
    }

    /// By default the first that suits. A device may crash on one that is not there, or is for the other kind.
    fn hit_group(&self, object: &Object, kind: PrimitiveKind) -> Result<u32, String> {
        let (given, kinds) = (integer(object, "hit_group", LARGEST_INDEX)?, &self.hits.kinds);
        let index = given.or(kinds.iter().position(|&other| other == kind).map(|index| index as u32)).unwrap_or(0);
        match (kinds.get(index as usize), kind) {
            _ if kinds.is_empty() => Ok(index),
            (Some(&found), _) if found == kind => Ok(index),
            (Some(_), PrimitiveKind::Boxes) => {
                Err(format!("hit group {index} has no intersection shader for the boxes"))
            }
            (Some(_), PrimitiveKind::Triangles) => {
                Err(format!("hit group {index} has an intersection shader, so it takes boxes"))
            }
            (None, _) => Err(format!("there is no hit group {index}; the pipeline has {}", kinds.len())),
        }
    }
}

/// An object, or a list of objects. Anything else is the triangles of one.
fn objects(value: Value) -> Vec<Object> {
    let items = match value {
        Value::Array(items) if items.iter().all(Value::is_object) => items,
        Value::Object(_) => vec![value],
        triangles => vec![json!({ "triangles": triangles })],
    };
    items.into_iter().filter_map(|item| if let Value::Object(object) = item { Some(object) } else { None }).collect()
}

fn check_fields(object: &Object, known: &[&str]) -> Result<(), String> {
    match object.keys().find(|field| !known.contains(&field.as_str())) {
        Some(field) => Err(format!("there is no field '{field}'; the fields are '{}'", known.join("', '"))),
        None => Ok(()),
    }
}

fn geometry(object: &Object, is_opaque: bool) -> Result<(PrimitiveKind, Shapes), String> {
    let (kind, coordinates) = match ["triangles", "indices", "boxes"].map(|field| object.get(field)) {
        [Some(points), None, None] => (PrimitiveKind::Triangles, coordinates(points)?),
        [Some(points), Some(indices), None] => (PrimitiveKind::Triangles, indexed(&coordinates(points)?, indices)?),
        [None, None, Some(corners)] => (PrimitiveKind::Boxes, coordinates(corners)?),
        _ => return Err("a geometry has 'triangles', perhaps with 'indices', or else 'boxes'".into()),
    };
    let (count, each) = (coordinates.len(), kind.coordinates());
    if count == 0 || !count.is_multiple_of(each) {
        let name = if kind == PrimitiveKind::Boxes { "box" } else { "triangle" };
        return Err(format!("each {name} takes {each} numbers, and there are {count}"));
    }
    let is_inside_out = |corners: &[f32]| (0..3).any(|axis| corners[axis] > corners[axis + 3]);
    if kind == PrimitiveKind::Boxes && coordinates.chunks(each).any(is_inside_out) {
        return Err("a box is its least corner, and then its greatest".into());
    }
    Ok((kind, Shapes { coordinates, is_opaque: opacity(object, is_opaque)? }))
}

/// Vulkan takes rays into an object's space, so the matrix must have an inverse.
fn transform(value: &Value) -> Result<[f32; 12], String> {
    let matrix: [f32; 12] = coordinates(value)?.try_into().map_err(|_| "a 'transform' is 3 rows of 4 numbers")?;
    let at = |row: usize, column: usize| f64::from(matrix[4 * row + column % 3]);
    let term = |column| at(0, column) * (at(1, column + 1) * at(2, column + 2) - at(1, column + 2) * at(2, column + 1));
    let determinant: f64 = (0..3).map(term).sum();
    if determinant == 0.0 { Err("the 'transform' has no inverse".into()) } else { Ok(matrix) }
}

fn opacity(object: &Object, default: bool) -> Result<bool, String> {
    let Some(value) = object.get("opaque") else { return Ok(default) };
    value.as_bool().ok_or_else(|| format!("'opaque' is true or false, and not {value}"))
}

fn integer(object: &Object, field: &str, most: u32) -> Result<Option<u32>, String> {
    let Some(value) = object.get(field) else { return Ok(None) };
    let integer = value.as_u64().filter(|&integer| integer <= most.into());
    integer.map(|integer| Some(integer as u32)).ok_or_else(|| format!("'{field}' is from 0 to {most}, and not {value}"))
}

/// The points that some indices name, one after another.
fn indexed(coordinates: &[f32], indices: &Value) -> Result<Vec<f32>, String> {
    let (points, []) = coordinates.as_chunks::<3>() else {
        return Err(format!("each point takes 3 numbers, and there are {}", coordinates.len()));
    };
    let point = |index: f64| {
        let found = points.get(index as usize).filter(|_| index >= 0.0 && index.fract() == 0.0);
        found.copied().ok_or_else(|| format!("there is no point {index} among the {}", points.len()))
    };
    Ok(numbers(indices)?.into_iter().map(point).collect::<Result<Vec<_>, _>>()?.concat())
}

fn coordinates(value: &Value) -> Result<Vec<f32>, String> {
    let coordinates: Vec<f32> = numbers(value)?.into_iter().map(|number| number as f32).collect();
    match coordinates.iter().find(|coordinate| !coordinate.is_finite()) {
        Some(coordinate) => Err(format!("a coordinate must be finite, and one is {coordinate}")),
        None => Ok(coordinates),
    }
}

/// All that lists within lists hold, in order.
fn numbers(value: &Value) -> Result<Vec<f64>, String> {
    let (mut numbers, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items.iter().rev()),
            _ => numbers.push(Number::from_json(value).ok_or_else(|| format!("{value} is not a number"))?.to_float()),
        }
    }
    Ok(numbers)
}
