//! Enums whose variants have names in Zig source, and optionally a row of facts each.

/// An enum that [`named_enum`] declares.
pub trait Named: Copy + 'static {
    /// In the order of their declaration.
    const ALL: &'static [Self];
    const NAMES: &'static [&'static str];

    fn from_name(name: &str) -> Option<Self>;
    fn name(self) -> &'static str;
}

/// Declares an enum from lines of `Variant "name",`.
///
/// With `enum Name: Row`, each line is `Variant "name" => row,`, and the method `row` gives that row.
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $enum:ident: $row:ty {
            $($(#[$about:meta])* $variant:ident $name:literal => $facts:expr,)*
        }
    ) => {
        $crate::named::named_enum! {
            $(#[$attribute])*
            $visibility enum $enum { $($(#[$about])* $variant $name,)* }
        }

        impl $enum {
            #[inline]
            $visibility const fn row(self) -> &'static $row {
                static ROWS: &[$row] = &[$($facts,)*];
                &ROWS[self as usize]
            }
        }
    };
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $enum:ident { $($(#[$about:meta])* $variant:ident $name:literal,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $enum {
            $($(#[$about])* $variant,)*
        }

        impl $crate::named::Named for $enum {
            const ALL: &'static [Self] = &[$(Self::$variant,)*];
            const NAMES: &'static [&'static str] = &[$($name,)*];

            fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}
pub(crate) use named_enum;
