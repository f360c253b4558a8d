//! Decodes the text of numbers, strings and characters.

/// What is wrong with a literal, and how many bytes into it.
pub struct Flaw {
    pub offset: usize,
    pub message: String,
}

fn flaw<T>(offset: usize, message: impl Into<String>) -> Result<T, Flaw> {
    Err(Flaw { offset, message: message.into() })
}

pub enum Number {
    Small(u64),
    /// The digits start at `prefix`.
    Big {
        radix: u8,
        prefix: usize,
    },
    Float,
}

/// Checks a token that starts with a digit.
pub fn number(text: &str) -> Result<Number, Flaw> {
    let bytes = text.as_bytes();
    if let ([b'1'..=b'9', ..] | [b'0'], Ok(value)) = (bytes, text.parse()) {
        return Ok(Number::Small(value));
    }
    let (radix, prefix) = match bytes {
        [b'0', b'x', ..] => (16, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'b', ..] => (2, 2),
        [b'0', b'X' | b'O' | b'B', ..] => return flaw(1, "the letter of a base prefix is lowercase"),
        [b'0', b'0'..=b'9' | b'_', ..] => return flaw(0, "a number cannot start with a zero; octal is written '0o17'"),
        _ => (10, 0),
    };
    let end = digits(bytes, prefix, radix)?;
    if end == prefix {
        return flaw(0, "a digit must follow the base prefix");
    }
    if end < bytes.len() {
        return float_tail(bytes, end, radix).map(|()| Number::Float);
    }
    let mut values = bytes[prefix..].iter().filter_map(|&byte| char::from(byte).to_digit(radix));
    let value = values.try_fold(0_u64, |value, digit| value.checked_mul(radix.into())?.checked_add(digit.into()));
    Ok(value.map_or(Number::Big { radix: radix as u8, prefix }, Number::Small))
}

/// The end of the run of digits and separators at `start`.
fn digits(bytes: &[u8], start: usize, radix: u32) -> Result<usize, Flaw> {
    let mut end = start;
    while let Some(&byte) = bytes.get(end).filter(|&&byte| byte == b'_' || char::from(byte).is_digit(radix)) {
        if byte == b'_' && (end == start || bytes[end - 1] == b'_') {
            return flaw(end, "'_' must stand between two digits");
        }
        end += 1;
    }
    match bytes.get(end) {
        _ if end == start || bytes[end - 1] != b'_' => Ok(end),
        None => flaw(end - 1, "'_' must stand between two digits"),
        Some(b'.' | b'e' | b'E' | b'p' | b'P') => flaw(end, "a digit must follow '_'"),
        Some(_) => Ok(end),
    }
}

/// Checks the fraction and the exponent.
fn float_tail(bytes: &[u8], mut position: usize, radix: u32) -> Result<(), Flaw> {
    if bytes[position] == b'.' {
        if radix < 10 {
            return flaw(1, "a float is written in decimal or hexadecimal");
        }
        position = digits(bytes, position + 1, radix)?;
    }
    let mut base = radix;
    if matches!((bytes.get(position), radix), (Some(b'e' | b'E'), 10) | (Some(b'p' | b'P'), 16)) {
        let start = position + 1 + usize::from(matches!(bytes.get(position + 1), Some(b'+' | b'-')));
        (position, base) = (digits(bytes, start, 10)?, 10);
        if position == start && start == bytes.len() {
            return flaw(start - 1, "the exponent has no digits");
        }
    }
    match bytes.get(position).copied().map(char::from) {
        None => Ok(()),
        Some(sign @ ('+' | '-')) => {
            flaw(position, format!("this '{sign}' reads as part of the number; put spaces around it"))
        }
        Some('.') => flaw(position, "an exponent is a whole number"),
        Some('f') if radix == 10 && position + 1 == bytes.len() => {
            flaw(position, "a number takes no suffix; remove the 'f'")
        }
        Some(other) => flaw(position, format!("'{other}' is not a digit in base {base}")),
    }
}

/// The bytes of a literal that is given with its quotes.
pub fn string(quoted: &str) -> Result<Vec<u8>, Flaw> {
    let mut bytes = Vec::with_capacity(quoted.len());
    let mut position = 1;
    while position < quoted.len() - 1 {
        match unit(quoted, &mut position)? {
            Unit::Byte(byte) => bytes.push(byte),
            Unit::CodePoint(value) => match char::from_u32(value) {
                Some(letter) => bytes.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
                None => return flaw(position - 1, "a surrogate cannot be encoded as UTF-8"),
            },
        }
    }
    Ok(bytes)
}

/// The value of a literal that is given with its quotes.
pub fn character(quoted: &str) -> Result<u32, Flaw> {
    if quoted.len() == 2 {
        return flaw(0, "a character literal cannot be empty");
    }
    let mut position = 1;
    match unit(quoted, &mut position)? {
        _ if position < quoted.len() - 1 => {
            flaw(position, "a character literal holds one character; a string takes double quotes")
        }
        Unit::Byte(byte) => Ok(byte.into()),
        Unit::CodePoint(value) => Ok(value),
    }
}

/// The lines that start with `\\`, joined.
pub fn multiline_string(text: &str) -> String {
    text.lines().filter_map(|line| line.trim_start().strip_prefix(r"\\")).collect::<Vec<_>>().join("\n")
}

enum Unit {
    Byte(u8),
    CodePoint(u32),
}

/// Reads one character or escape sequence. The closing quote ends every sequence, so nothing reads past it.
fn unit(text: &str, position: &mut usize) -> Result<Unit, Flaw> {
    let start = *position;
    let mut letters = text[start..].chars();
    let first = letters.next().unwrap_or_default();
    if first != '\\' {
        *position += first.len_utf8();
        return Ok(Unit::CodePoint(first.into()));
    }
    *position += 2;
    match letters.next().unwrap_or_default() {
        'n' => Ok(Unit::Byte(b'\n')),
        'r' => Ok(Unit::Byte(b'\r')),
        't' => Ok(Unit::Byte(b'\t')),
        same @ ('\\' | '\'' | '"') => Ok(Unit::Byte(same as u8)),
        'x' => {
            let digits: Vec<u32> = letters.take(2).map_while(|letter| letter.to_digit(16)).collect();
            *position += digits.len();
            match digits[..] {
                [high, low] => Ok(Unit::Byte((high << 4 | low) as u8)),
                _ => flaw(*position, "two hexadecimal digits must follow '\\x'"),
            }
        }
        'u' => code_point(text, position).map(Unit::CodePoint),
        other => flaw(start + 1, format!("'\\{other}' is not an escape sequence")),
    }
}

fn code_point(text: &str, position: &mut usize) -> Result<u32, Flaw> {
    const FORM: &str = "a code point is written in hexadecimal, as in '\\u{e9}'";
    let Some(rest) = text[*position..].strip_prefix('{') else { return flaw(*position, FORM) };
    let length = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    let close = *position + 1 + length;
    if length == 0 || !rest[length..].starts_with('}') {
        return flaw(close, FORM);
    }
    *position = close + 1;
    match u32::from_str_radix(&rest[..length], 16) {
        Ok(value) if value <= char::MAX.into() => Ok(value),
        _ => flaw(close, "the largest code point is 10ffff"),
    }
}
