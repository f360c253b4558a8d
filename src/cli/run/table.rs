//! Numbers in rows and columns, as `.npy` and `.csv` files hold them.

use std::collections::BTreeMap;

use npyz::{DType, Endianness, Field, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::numbers::{Number, Scalar};
use super::values::{Layout, reserve};
use crate::source;
use crate::spirv::reflect::ScalarKind;

/// What a file holds.
#[derive(Default)]
pub struct Table {
    /// The extent of each axis. The numbers along the last are adjacent.
    pub shape: Vec<usize>,
    pub numbers: Vec<Number>,
    /// The names of the columns, if it has any.
    pub names: Vec<String>,
    /// The type of every number, if it says.
    pub scalar: Option<Scalar>,
}

/// A value as rows of scalars. A list has a row for each item, and anything else is one row.
pub struct Rows {
    columns: Vec<Column>,
    start: usize,
    stride: usize,
    /// `None` for a list that has no fixed length.
    count: Option<usize>,
    /// The extents of a row that is lists of scalars. `None` if it has fields.
    extents: Option<Vec<usize>>,
}

struct Column {
    name: String,
    offset: usize,
    scalar: Scalar,
}

impl Rows {
    /// An open list after other fields has the items that fit in `length` bytes.
    pub fn of(layout: &Layout, length: usize) -> Self {
        let (item, stride, count) = match *layout {
            Layout::Record { ref fields, .. } if let [only] = &fields[..] => {
                let rows = Self::of(&only.layout, length.saturating_sub(only.offset));
                return Self { start: only.offset + rows.start, ..rows };
            }
            Layout::List { ref item, stride, length } => (&**item, stride, length),
            _ => (layout, layout.size(), Some(1)),
        };
        let mut columns = Vec::new();
        add_columns(item, "", 0..length, &mut columns);
        Self { columns, start: 0, stride, count, extents: extents(item) }
    }

    /// The bytes of each row, from its start on.
    fn each<'b>(&self, bytes: &'b [u8]) -> impl ExactSizeIterator<Item = &'b [u8]> {
        let count = self.count.unwrap_or((bytes.len() - self.start) / self.stride.max(1));
        (0..count).map(move |row| &bytes[self.start + row * self.stride..])
    }

    /// Writes a table's numbers at `offset`, and gives an open list as many items as that takes.
    pub fn fill(&self, table: &Table, offset: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
        let (width, total, start) = (self.columns.len().max(1), table.numbers.len(), offset + self.start);
        let count = self.count.unwrap_or(total / width);
        let is_row_whole = (0..=table.shape.len()).any(|axis| table.shape[axis..].iter().product::<usize>() == width);
        let is_line = table.shape.iter().filter(|&&extent| extent > 1).count() <= 1;
        if total != count * width || !(is_row_whole || is_line) {
            let items = self.count.map_or("items".into(), |count| format!("{count} items"));
            return Err(format!(
                "it takes {items} of {width} numbers each, and the file has the shape {:?}",
                table.shape
            ));
        }
        if self.count.is_none() {
            bytes.truncate(start);
        }
        reserve(bytes, start + count * self.stride)?;
        let columns = self.in_order_of(&table.names)?;
        for (row, numbers) in table.numbers.chunks(width).enumerate() {
            for (column, &number) in columns.iter().zip(numbers) {
                let written = column.scalar.write(number, &mut bytes[start + row * self.stride + column.offset..]);
                written.map_err(|problem| format!("in item {row}, {problem}"))?;
            }
        }
        Ok(())
    }

    /// Columns that have names are matched with fields by those, in any case.
    fn in_order_of(&self, names: &[String]) -> Result<Vec<&Column>, String> {
        if names.is_empty() || self.extents.is_some() {
            return Ok(self.columns.iter().collect());
        }
        let position = |column: &Column| {
            let exact = names.iter().position(|name| *name == column.name);
            let position = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(&column.name)));
            position.ok_or_else(|| format!("the file has no column '{}'", column.name))
        };
        let placed = self.columns.iter().map(|column| Ok((position(column)?, column)));
        let placed = placed.collect::<Result<BTreeMap<_, _>, String>>()?;
        if placed.len() != names.len() {
            return Err(format!(
                "the file has {} columns, and an item has {} numbers",
                names.len(),
                self.columns.len()
            ));
        }
        Ok(placed.into_values().collect())
    }

    /// Only rows with fields get a line of names.
    pub fn to_csv(&self, bytes: &[u8], delimiter: u8) -> Result<Vec<u8>, String> {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        let names = self.extents.is_none().then(|| self.columns.iter().map(|column| column.name.clone()).collect());
        let texts = |row: &[u8]| self.columns.iter().map(|column| column.scalar.text(&row[column.offset..])).collect();
        let mut lines = names.into_iter().chain(self.each(bytes).map(texts));
        lines.try_for_each(|line: Vec<String>| writer.write_record(line)).map_err(|error| error.to_string())?;
        writer.into_inner().map_err(|error| error.to_string())
    }

    /// Columns of different types make a structured array.
    pub fn to_npy(&self, bytes: &[u8]) -> Result<Vec<u8>, String> {
        let mut shape = vec![self.each(bytes).len()];
        let dtype = match &self.columns[..] {
            [first, rest @ ..] if rest.iter().all(|column| column.scalar == first.scalar) => {
                shape.extend(self.extents.clone().unwrap_or(vec![self.columns.len()]));
                plain_dtype(first.scalar)
            }
            columns => DType::Record(
                columns
                    .iter()
                    .map(|column| Field { name: column.name.clone(), dtype: plain_dtype(column.scalar) })
                    .collect(),
            ),
        };
        let shape: Vec<u64> = shape.into_iter().map(|extent| extent as u64).collect();
        let header = WriteOptions::new_header_only().dtype(dtype).shape(&shape).writer(Vec::new()).write_header_only();
        let mut file = header.map_err(|error| error.to_string())?;
        for row in self.each(bytes) {
            self.columns.iter().for_each(|column| file.extend(&row[column.offset..][..column.scalar.size]));
        }
        Ok(file)
    }
}

/// `bytes` are from the value's start to the end of its buffer.
fn add_columns(layout: &Layout, name: &str, bytes: std::ops::Range<usize>, columns: &mut Vec<Column>) {
    let mut add_part = |layout, part: &str, offset| {
        let name = if name.is_empty() { part.to_owned() } else { format!("{name}.{part}") };
        add_columns(layout, &name, bytes.start + offset..bytes.end, columns);
    };
    match *layout {
        Layout::Scalar(scalar) => columns.push(Column { name: name.into(), offset: bytes.start, scalar }),
        Layout::List { ref item, stride, length } => {
            (0..length.unwrap_or(bytes.len() / stride.max(1)))
                .for_each(|index| add_part(item, &index.to_string(), index * stride));
        }
        Layout::Record { ref fields, .. } => {
            fields.iter().for_each(|field| add_part(&field.layout, &field.name, field.offset))
        }
    }
}

fn extents(layout: &Layout) -> Option<Vec<usize>> {
    match layout {
        Layout::Scalar(_) => Some(Vec::new()),
        Layout::List { item, length, .. } => Some([vec![(*length)?], extents(item)?].concat()),
        Layout::Record { .. } => None,
    }
}

/// A bool of more than a byte is an integer.
fn plain_dtype(Scalar { kind, size }: Scalar) -> DType {
    let letter = match kind {
        ScalarKind::Bool if size == 1 => 'b',
        ScalarKind::Bool | ScalarKind::Unsigned => 'u',
        ScalarKind::Signed => 'i',
        ScalarKind::Float => 'f',
    };
    DType::Plain(format!("{}{letter}{size}", if size == 1 { '|' } else { '<' }).parse().expect("a type of NumPy's"))
}

impl Table {
    /// The first line may name the columns. Empty lines count for nothing, nor do those that start with `#`, as NumPy
    /// writes them, and a line may end in a delimiter.
    pub fn from_csv(bytes: &[u8], delimiter: u8) -> Result<Self, String> {
        let mut settings = csv::ReaderBuilder::new();
        settings.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let (mut table, mut width) = (Self::default(), None);
        for record in settings.from_reader(source::decode(bytes)?.as_bytes()).into_records() {
            let record = record.map_err(|error| error.to_string())?;
            let (line, mut cells) = (record.position().map_or(0, csv::Position::line), Vec::from_iter(&record));
            cells.pop_if(|last| last.is_empty());
            if cells.iter().all(|cell| cell.is_empty()) || cells[0].starts_with("# ") {
                continue;
            }
            if width.is_none() && cells.iter().all(|cell| is_name(cell)) {
                table.names = cells.iter().map(|&name| name.into()).collect();
            } else {
                cells.iter().try_for_each(|cell| parse_cell(cell, line).map(|number| table.numbers.push(number)))?;
            }
            if *width.get_or_insert(cells.len()) != cells.len() {
                return Err(format!("line {line} has {} cells, which the first line has not", cells.len()));
            }
        }
        let width = width.unwrap_or(1);
        Ok(Self { shape: vec![table.numbers.len() / width, width], ..table })
    }

    pub fn from_npy(mut bytes: &[u8]) -> Result<Self, String> {
        let header = NpyHeader::from_reader(&mut bytes).map_err(|error| format!("it is not a NumPy array: {error}"))?;
        let (dtype, mut cells) = (header.dtype(), Vec::new());
        let size = dtype.num_bytes().filter(|&size| size > 0).ok_or("its items are not numbers")?;
        if (bytes.len() / size) < header.len() as usize || size > bytes.len() {
            return Err("it has no items, or fewer than its header says".into());
        }
        add_cells(&dtype, "", 0, &mut cells)?;
        let mut table =
            Self { shape: header.shape().iter().map(|&extent| extent as usize).collect(), ..Self::default() };
        for index in 0..header.len() as usize {
            let position = if header.order() == Order::C { index } else { transposed(index, &table.shape) };
            table.numbers.extend(cells.iter().map(|cell| cell.read(&bytes[position * size..])));
        }
        match dtype {
            DType::Plain(_) => table.scalar = cells.first().map(|cell| cell.column.scalar),
            _ => {
                table.shape.push(cells.len());
                table.names = cells.into_iter().map(|cell| cell.column.name).collect();
            }
        }
        Ok(table)
    }
}

/// Whether a cell is surely not meant as a number, or as the lack of one.
fn is_name(cell: &str) -> bool {
    let is_missing = ["na", "n/a", "null", "none"].iter().any(|word| cell.eq_ignore_ascii_case(word));
    cell.starts_with(char::is_alphabetic) && !is_missing && cell.split(' ').all(|word| Number::parse(word).is_none())
}

fn parse_cell(cell: &str, line: u64) -> Result<Number, String> {
    Number::parse(cell).ok_or_else(|| {
        let advice = if cell.contains([';', '\t']) {
            "; cells have commas between them in '.csv', and tabs in '.tsv'"
        } else {
            ""
        };
        format!("'{cell}' on line {line} is not a number{advice}")
    })
}

/// One number of an item of a NumPy array.
struct Cell {
    column: Column,
    is_big_endian: bool,
}

impl Cell {
    fn read(&self, item: &[u8]) -> Number {
        let (Column { offset, scalar, .. }, mut bytes) = (&self.column, [0; 8]);
        bytes[..scalar.size].copy_from_slice(&item[*offset..][..scalar.size]);
        if self.is_big_endian {
            bytes[..scalar.size].reverse();
        }
        scalar.read(&bytes)
    }
}

fn add_cells(dtype: &DType, name: &str, mut offset: usize, cells: &mut Vec<Cell>) -> Result<(), String> {
    let mut add_part = |part: &DType, own: &str| {
        let name = if name.is_empty() { own.to_owned() } else { format!("{name}.{own}") };
        add_cells(part, &name, offset, cells).map(|()| offset += part.num_bytes().unwrap_or(0))
    };
    let ty = match dtype {
        DType::Plain(ty) => ty,
        DType::Array(length, item) => return (0..*length).try_for_each(|index| add_part(item, &index.to_string())),
        DType::Record(fields) => return fields.iter().try_for_each(|field| add_part(&field.dtype, &field.name)),
    };
    let (kind, size) = match (ty.type_char(), ty.size_field() as usize) {
        (TypeChar::Bool, size) => (ScalarKind::Bool, size),
        (TypeChar::Int, size) => (ScalarKind::Signed, size),
        (TypeChar::Uint, size) => (ScalarKind::Unsigned, size),
        (TypeChar::Float, size @ ..=8) => (ScalarKind::Float, size),
        // The padding of an aligned struct.
        (TypeChar::RawData, _) => return Ok(()),
        _ => return Err(format!("its type '{ty}' is no integer or float of up to 64 bits")),
    };
    let column = Column { name: name.into(), offset, scalar: Scalar { kind, size } };
    cells.push(Cell { column, is_big_endian: ty.endianness() == Endianness::Big });
    Ok(())
}

/// Where Fortran's order has the item that C's has at `index`.
fn transposed(mut index: usize, shape: &[usize]) -> usize {
    let mut position = 0;
    for &extent in shape.iter().rev() {
        (position, index) = (position * extent + index % extent, index / extent);
    }
    position
}
