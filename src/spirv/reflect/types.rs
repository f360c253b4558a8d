//! Types, with their offsets and strides.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::annotations::Annotations;
use crate::spirv::grammar::OperandKind;
use crate::spirv::{Instruction, Module, Section, enumerants};

/// The names of nested types are cut here.
const NAME_LIMIT: usize = 200;

/// A position in [`Reflection::types`](super::Reflection::types).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeIndex(pub usize);

/// A type of the module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Type {
    /// A struct's debug name, or a spelling in Zig's style such as `[4]@Vector(2, f32)`.
    pub name: String,
    /// The bytes up to the end of the last member or element. A runtime array counts as empty.
    pub size: u64,
    /// The structure.
    pub kind: TypeKind,
    /// For an array, the ids of the specialization constants that its length is computed from.
    pub length_ids: Vec<u32>,
    /// For an image, what a shader reads from it, and whether those are depths.
    pub(crate) texel: Option<(ScalarKind, bool)>,
}

impl Type {
    /// Whether specialization constants give it a length of 0, which no array may have.
    pub(crate) fn is_specialized_away(&self) -> bool {
        !self.length_ids.is_empty() && matches!(self.kind, TypeKind::Array { length: Some(0), .. })
    }
}

/// The structure of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// A bool or a number.
    Scalar {
        /// What its bits mean.
        kind: ScalarKind,
        /// Its width.
        bits: u32,
    },
    /// Lanes of one scalar type.
    Vector {
        /// The type of a lane.
        element: TypeIndex,
        /// How many lanes.
        length: u32,
    },
    /// Columns of one vector type.
    Matrix {
        /// The type of a column.
        column: TypeIndex,
        /// How many columns.
        columns: u32,
    },
    /// Items of one type.
    Array {
        /// The type of an item.
        element: TypeIndex,
        /// `None` for a runtime array.
        length: Option<u32>,
        /// The bytes from one item to the next, if it has a layout.
        stride: Option<u32>,
    },
    /// Members of any types.
    Struct {
        /// In the order of their declaration.
        members: Vec<Member>,
    },
    /// An address.
    Pointer {
        /// Where it points, if that is a known class.
        class: Option<StorageClass>,
        /// It may come later among the types, and may hold this pointer. `None` if the module does not say.
        pointee: Option<TypeIndex>,
    },
    /// Texels, without a sampler.
    Image {
        /// The specification's name, such as `2D`.
        dimension: String,
        /// The specification's name, such as `Rgba8`.
        format: String,
        /// Whether it has layers.
        arrayed: bool,
        /// Whether a texel has several samples.
        multisampled: bool,
        /// 1 for a sampled image, and 2 for a storage image.
        sampled: u32,
    },
    /// An image with its sampler.
    SampledImage {
        /// The image's type.
        image: TypeIndex,
    },
    /// A way to read between texels.
    Sampler,
    /// A scene that rays are traced through.
    AccelerationStructure,
    /// Any other type.
    Other,
}

/// What the bits of a scalar mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    /// True or false.
    Bool,
    /// An integer without a sign, as all of OpenCL's are.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// An IEEE 754 number.
    Float,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Empty without a debug name.
    pub name: String,
    /// The member's type.
    pub ty: TypeIndex,
    /// In bytes, if the struct has an explicit layout.
    pub offset: Option<u32>,
    /// The bytes between the columns of a matrix, or between its rows if it is row-major.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored row by row.
    pub is_row_major: bool,
    /// Whether it is not interpolated, in a block of inputs or outputs.
    pub is_flat: bool,
}

pub(super) struct Types {
    pub list: Vec<Type>,
    indices: FxHashMap<u32, TypeIndex>,
    pointer_size: u64,
}

impl Types {
    pub fn new(module: &Module, annotations: &Annotations<'_>) -> Self {
        let is_narrow = module
            .all(Section::MemoryModel, Op::MemoryModel)
            .any(|model| model.operands()[0] == rspirv::spirv::AddressingModel::Physical32 as u32);
        let mut types =
            Self { list: Vec::new(), indices: FxHashMap::default(), pointer_size: if is_narrow { 4 } else { 8 } };
        let mut has_forward_pointers = false;
        for global in module.section(Section::Globals) {
            let Some(op) = global.op().filter(|&op| op.is_type() || op == Op::TypeForwardPointer) else { continue };
            let Some(&id) = global.operands().first() else { continue };
            let kind = types.kind(op, global, annotations).unwrap_or(TypeKind::Other);
            let name = types.name(&kind, op, annotations.name((id, None))).chars().take(NAME_LIMIT).collect();
            let length_ids = match (op, global.operands()) {
                (Op::TypeArray, &[_, _, length]) => annotations.specialization_ids(length),
                _ => Vec::new(),
            };
            let ty =
                Type { name, size: types.size(&kind), kind, length_ids, texel: types.texel(op, global.operands()) };
            if let (Op::TypePointer, Some(forward)) = (op, types.index(id))
                && matches!(types.get(forward).kind, TypeKind::Pointer { pointee: None, .. })
            {
                types.list[forward.0] = ty.clone();
                has_forward_pointers = true;
            }
            types.indices.insert(id, TypeIndex(types.list.len()));
            types.list.push(ty);
        }
        if has_forward_pointers {
            types.rename_arrays();
        }
        types
    }

    /// An array of forward pointers was named before anyone knew what they point to.
    fn rename_arrays(&mut self) {
        for index in 0..self.list.len() {
            if let kind @ TypeKind::Array { .. } = &self.list[index].kind {
                self.list[index].name =
                    self.name(kind, Op::TypeArray, String::new()).chars().take(NAME_LIMIT).collect();
            }
        }
    }

    pub fn index(&self, id: u32) -> Option<TypeIndex> {
        self.indices.get(&id).copied()
    }

    pub fn get(&self, index: TypeIndex) -> &Type {
        &self.list[index.0]
    }

    /// The type itself, unless it is an array.
    pub fn innermost_element(&self, mut index: TypeIndex) -> TypeIndex {
        while let TypeKind::Array { element, .. } = self.get(index).kind {
            index = element;
        }
        index
    }

    fn kind(&self, op: Op, global: Instruction<'_>, annotations: &Annotations<'_>) -> Option<TypeKind> {
        let (&id, operands) = global.operands().split_first()?;
        let stride = annotations.get((id, None), Decoration::ArrayStride);
        Some(match (op, operands) {
            (Op::TypeBool, _) => TypeKind::Scalar { kind: ScalarKind::Bool, bits: 32 },
            (Op::TypeInt, &[bits, 0]) => TypeKind::Scalar { kind: ScalarKind::Unsigned, bits },
            (Op::TypeInt, &[bits, _]) => TypeKind::Scalar { kind: ScalarKind::Signed, bits },
            (Op::TypeFloat, &[bits, ..]) => TypeKind::Scalar { kind: ScalarKind::Float, bits },
            (Op::TypeVector, &[element, length]) => TypeKind::Vector { element: self.index(element)?, length },
            (Op::TypeMatrix, &[column, columns]) => TypeKind::Matrix { column: self.index(column)?, columns },
            (Op::TypeArray, &[element, length]) => TypeKind::Array {
                element: self.index(element)?,
                length: annotations.integer(length).or(Some(1)),
                stride,
            },
            (Op::TypeRuntimeArray, &[element]) => {
                TypeKind::Array { element: self.index(element)?, length: None, stride }
            }
            (Op::TypeStruct, members) => {
                let member = |(position, &ty)| {
                    let subject = (id, Some(position));
                    Some(Member {
                        name: annotations.name(subject),
                        ty: self.index(ty)?,
                        offset: annotations.get(subject, Decoration::Offset),
                        matrix_stride: annotations.get(subject, Decoration::MatrixStride),
                        is_row_major: annotations.has(subject, Decoration::RowMajor),
                        is_flat: annotations.has(subject, Decoration::Flat),
                    })
                };
                TypeKind::Struct { members: (0..).zip(members).map(member).collect::<Option<_>>()? }
            }
            (Op::TypePointer, &[class, pointee]) => {
                TypeKind::Pointer { class: StorageClass::from_u32(class), pointee: self.index(pointee) }
            }
            (Op::TypeForwardPointer, &[class]) => {
                TypeKind::Pointer { class: StorageClass::from_u32(class), pointee: None }
            }
            (Op::TypeImage, &[_, dimension, _, arrayed, multisampled, sampled, format, ..]) => TypeKind::Image {
                dimension: enumerants::name(OperandKind::Dim, dimension)?,
                format: enumerants::name(OperandKind::ImageFormat, format)?,
                arrayed: arrayed != 0,
                multisampled: multisampled != 0,
                sampled,
            },
            (Op::TypeSampledImage, &[image]) => TypeKind::SampledImage { image: self.index(image)? },
            (Op::TypeSampler, _) => TypeKind::Sampler,
            (Op::TypeAccelerationStructureKHR, _) => TypeKind::AccelerationStructure,
            _ => return None,
        })
    }

    fn texel(&self, op: Op, operands: &[u32]) -> Option<(ScalarKind, bool)> {
        let (Op::TypeImage, &[_, sampled_type, _, depth, ..]) = (op, operands) else { return None };
        let TypeKind::Scalar { kind, .. } = self.get(self.index(sampled_type)?).kind else { return None };
        Some((kind, depth == 1))
    }

    fn name(&self, kind: &TypeKind, op: Op, debug_name: String) -> String {
        let name = |index: &TypeIndex| &self.get(*index).name;
        match kind {
            TypeKind::Scalar { kind: ScalarKind::Bool, .. } => "bool".into(),
            TypeKind::Scalar { kind: ScalarKind::Unsigned, bits } => format!("u{bits}"),
            TypeKind::Scalar { kind: ScalarKind::Signed, bits } => format!("i{bits}"),
            TypeKind::Scalar { kind: ScalarKind::Float, bits } => format!("f{bits}"),
            TypeKind::Vector { element, length } => format!("@Vector({length}, {})", name(element)),
            TypeKind::Matrix { column, columns } => format!("matrix({columns}, {})", name(column)),
            TypeKind::Array { element, length, .. } => {
                format!("[{}]{}", length.map(|length| length.to_string()).unwrap_or_default(), name(element))
            }
            TypeKind::Pointer { pointee, .. } => {
                format!("*{}", pointee.as_ref().map_or("anyopaque", |pointee| name(pointee)))
            }
            TypeKind::Image { dimension, format, arrayed, .. } => {
                format!("image({dimension}{}, {format})", if *arrayed { " array" } else { "" })
            }
            TypeKind::SampledImage { image } => format!("sampled {}", name(image)),
            _ if !debug_name.is_empty() => debug_name,
            _ => format!("{op:?}").trim_start_matches("Type").to_lowercase(),
        }
    }

    fn size(&self, kind: &TypeKind) -> u64 {
        match *kind {
            TypeKind::Scalar { bits, .. } => u64::from(bits / 8),
            TypeKind::Vector { element, length } | TypeKind::Matrix { column: element, columns: length } => {
                self.get(element).size.saturating_mul(length.into())
            }
            TypeKind::Array { element, length, stride } => {
                stride.map_or(self.get(element).size, u64::from).saturating_mul(length.unwrap_or(0).into())
            }
            TypeKind::Struct { ref members } => members.iter().fold(0, |end: u64, member| {
                end.max(member.offset.map_or(end, u64::from).saturating_add(self.member_size(member)))
            }),
            TypeKind::Pointer { .. } => self.pointer_size,
            _ => 0,
        }
    }

    fn member_size(&self, member: &Member) -> u64 {
        let ty = self.get(member.ty);
        let (&TypeKind::Matrix { column, columns }, Some(stride)) = (&ty.kind, member.matrix_stride) else {
            return ty.size;
        };
        match self.get(column).kind {
            TypeKind::Vector { length: rows, .. } if member.is_row_major => u64::from(rows) * u64::from(stride),
            _ => u64::from(columns) * u64::from(stride),
        }
    }
}
