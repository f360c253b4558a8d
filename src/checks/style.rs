//! How a placeholder of Zig's, or a specifier of C's, shows a value.

use dashu_int::IBig;

/// So that a mistyped width does not exhaust memory.
const MAX_WIDTH: usize = 1000;

pub enum Number {
    Integer(IBig),
    /// With the bits of its type. A wider one than `f64` is rounded to that.
    Float(f64, u32),
}

#[derive(Default)]
pub struct Style {
    /// Zig's, such as `x` or `e`.
    letter: Option<char>,
    fill: Option<char>,
    /// `<`, `^` or `>`, which is the default.
    alignment: Option<char>,
    width: usize,
    precision: Option<usize>,
    is_c: bool,
    shows_plus: bool,
}

impl Style {
    /// Takes `x:0>8.2` or `%08.2x`. What makes no sense is left out.
    pub fn parse(text: &str) -> Self {
        if let Some(specifier) = text.strip_prefix('%') {
            return Self::parse_c(specifier);
        }
        let (letters, options) = text.split_once(':').unwrap_or((text, ""));
        let mut style = Self { letter: letters.trim_start_matches(['?', '!']).parse().ok(), ..Self::default() };
        let sizes = match options.char_indices().take(2).filter(|(_, letter)| "<^>".contains(*letter)).last() {
            Some((at, alignment)) => {
                (style.fill, style.alignment) = (options[..at].chars().next(), Some(alignment));
                &options[at + 1..]
            }
            None => options,
        };
        style.with_sizes(sizes)
    }

    fn parse_c(specifier: &str) -> Self {
        let (flags, rest) = specifier.split_at(specifier.find(|flag| !"-+ #".contains(flag)).unwrap_or(0));
        // The length of a vector may come before the sizes or after them.
        let rest = rest
            .split_once('v')
            .map_or(rest.to_owned(), |(before, after)| before.to_owned() + after.get(1..).unwrap_or_default());
        let letter = rest.trim_end_matches('l').chars().last();
        let alignment = flags.contains('-').then_some('<');
        let style = Self { letter, alignment, is_c: true, shows_plus: flags.contains('+'), ..Self::default() };
        let style = style.with_sizes(rest.trim_end_matches(char::is_alphabetic));
        let has_decimals = letter.is_some_and(|letter| "fFeE".contains(letter));
        Self { precision: style.precision.or(has_decimals.then_some(6)), ..style }
    }

    /// `sizes` is a width and a precision, as in `08.2`.
    fn with_sizes(self, sizes: &str) -> Self {
        let (width, precision) = sizes.split_once('.').unwrap_or((sizes, ""));
        let size = |digits: &str| digits.parse().ok().map(|size: usize| size.min(MAX_WIDTH));
        let fill = self.fill.or((width.starts_with('0') && self.alignment.is_none()).then_some('0'));
        Self { fill, width: size(width).unwrap_or(0), precision: size(precision), ..self }
    }

    /// One byte of a string.
    pub fn byte(&self, byte: u8) -> Vec<u8> {
        match self.letter {
            Some('x') => format!("{byte:02x}").into(),
            Some('X') => format!("{byte:02X}").into(),
            _ => vec![byte],
        }
    }

    pub fn text(&self, text: &str) -> String {
        let is_name = self.letter == Some('t');
        let name = text.strip_prefix("error.").or(text.strip_prefix('.')).filter(|_| is_name);
        self.padded(name.unwrap_or(text))
    }

    pub fn number(&self, number: &Number) -> String {
        let mut digits = match *number {
            Number::Integer(ref integer) => self.integer(integer),
            Number::Float(float, bits) => self.float(float, bits),
        };
        if self.shows_plus && !digits.starts_with('-') {
            digits.insert(0, '+');
        }
        match digits.split_at_checked(1) {
            Some((sign @ ("-" | "+"), rest)) if self.is_c && self.fill == Some('0') => {
                format!("{sign}{rest:0>width$}", width = self.width.saturating_sub(1))
            }
            _ => self.padded(&digits),
        }
    }

    fn integer(&self, integer: &IBig) -> String {
        match self.letter {
            Some('x' | 'p') => format!("{integer:x}"),
            Some('X') => format!("{integer:X}"),
            Some('o') => format!("{integer:o}"),
            Some('b') => format!("{integer:b}"),
            Some('c' | 'u') if !self.is_c => {
                u32::try_from(integer).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER).into()
            }
            _ => integer.to_string(),
        }
    }

    /// Without a precision, the fewest digits that give the float back.
    fn float(&self, float: f64, bits: u32) -> String {
        match (matches!(self.letter, Some('e' | 'E')), self.precision) {
            _ if float.is_nan() => "nan".into(),
            (false, Some(precision)) if !self.is_c && float.is_finite() => {
                round_digits(&Self::default().float(float, bits), precision)
            }
            (false, Some(precision)) => format!("{float:.precision$}"),
            (true, Some(precision)) => format!("{float:.precision$e}"),
            (false, None) if bits <= 32 => (float as f32).to_string(),
            (true, None) if bits <= 32 => format!("{:e}", float as f32),
            (false, None) => float.to_string(),
            (true, None) => format!("{float:e}"),
        }
    }

    fn padded(&self, text: &str) -> String {
        let missing = self.width.saturating_sub(text.len());
        let before = match self.alignment {
            Some('<') => 0,
            Some('^') => missing / 2,
            _ => missing,
        };
        let fill = |count| self.fill.unwrap_or(' ').to_string().repeat(count);
        [&fill(before), text, &fill(missing - before)].concat()
    }
}

/// Zig rounds a float's shortest digits, with halves away from zero. C rounds its exact value.
fn round_digits(shortest: &str, precision: usize) -> String {
    let (sign, magnitude) = shortest.split_at(usize::from(shortest.starts_with('-')));
    let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, ""));
    let kept = format!("{whole}{fraction:0<count$.count$}", count = precision + 1);
    let rounded = (kept.parse::<IBig>().unwrap_or_default() + IBig::from(5)) / IBig::from(10);
    let digits = format!("{:0>count$}", rounded.to_string(), count = precision + 1);
    let (whole, fraction) = digits.split_at(digits.len() - precision);
    format!("{sign}{whole}{}{fraction}", if precision == 0 { "" } else { "." })
}
