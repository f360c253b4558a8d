//! Slices and bytes.

pub const byte_size_in_bits = 8;

pub const sort = @import("sort.zig").block;
pub const sortUnstable = @import("sort.zig").pdq;
pub const sortContext = @import("sort.zig").insertionContext;
pub const sortUnstableContext = @import("sort.zig").pdqContext;

pub const alignForward = @import("mem/alignment.zig").alignForward;
pub const alignBackward = @import("mem/alignment.zig").alignBackward;
pub const alignForwardAnyAlign = @import("mem/alignment.zig").alignForwardAnyAlign;
pub const alignBackwardAnyAlign = @import("mem/alignment.zig").alignBackwardAnyAlign;
pub const alignForwardLog2 = @import("mem/alignment.zig").alignForwardLog2;
pub const isValidAlign = @import("mem/alignment.zig").isValidAlign;
pub const isValidAlignGeneric = @import("mem/alignment.zig").isValidAlignGeneric;
pub const isAligned = @import("mem/alignment.zig").isAligned;
pub const isAlignedGeneric = @import("mem/alignment.zig").isAlignedGeneric;
pub const isAlignedAnyAlign = @import("mem/alignment.zig").isAlignedAnyAlign;
pub const isAlignedLog2 = @import("mem/alignment.zig").isAlignedLog2;

pub const readInt = @import("mem/bytes.zig").readInt;
pub const writeInt = @import("mem/bytes.zig").writeInt;
pub const readVarInt = @import("mem/bytes.zig").readVarInt;
pub const toNative = @import("mem/bytes.zig").toNative;
pub const littleToNative = @import("mem/bytes.zig").littleToNative;
pub const bigToNative = @import("mem/bytes.zig").bigToNative;
pub const nativeTo = @import("mem/bytes.zig").nativeTo;
pub const nativeToLittle = @import("mem/bytes.zig").nativeToLittle;
pub const nativeToBig = @import("mem/bytes.zig").nativeToBig;
pub const asBytes = @import("mem/bytes.zig").asBytes;
pub const toBytes = @import("mem/bytes.zig").toBytes;
pub const bytesAsValue = @import("mem/bytes.zig").bytesAsValue;
pub const bytesToValue = @import("mem/bytes.zig").bytesToValue;
pub const bytesAsSlice = @import("mem/bytes.zig").bytesAsSlice;
pub const sliceAsBytes = @import("mem/bytes.zig").sliceAsBytes;

pub const eql = @import("mem/compare.zig").eql;
pub const findDiff = @import("mem/compare.zig").findDiff;
pub const order = @import("mem/compare.zig").order;
pub const orderZ = @import("mem/compare.zig").orderZ;
pub const lessThan = @import("mem/compare.zig").lessThan;
pub const allEqual = @import("mem/compare.zig").allEqual;
pub const startsWith = @import("mem/compare.zig").startsWith;
pub const endsWith = @import("mem/compare.zig").endsWith;
pub const cutPrefix = @import("mem/compare.zig").cutPrefix;
pub const cutSuffix = @import("mem/compare.zig").cutSuffix;
pub const cut = @import("mem/compare.zig").cut;
pub const cutLast = @import("mem/compare.zig").cutLast;
pub const cutScalar = @import("mem/compare.zig").cutScalar;
pub const cutScalarLast = @import("mem/compare.zig").cutScalarLast;
pub const trimStart = @import("mem/compare.zig").trimStart;
pub const trimEnd = @import("mem/compare.zig").trimEnd;
pub const trim = @import("mem/compare.zig").trim;

pub const DelimiterType = @import("mem/iterate.zig").DelimiterType;
pub const tokenizeScalar = @import("mem/iterate.zig").tokenizeScalar;
pub const tokenizeAny = @import("mem/iterate.zig").tokenizeAny;
pub const tokenizeSequence = @import("mem/iterate.zig").tokenizeSequence;
pub const splitScalar = @import("mem/iterate.zig").splitScalar;
pub const splitAny = @import("mem/iterate.zig").splitAny;
pub const splitSequence = @import("mem/iterate.zig").splitSequence;
pub const splitBackwardsScalar = @import("mem/iterate.zig").splitBackwardsScalar;
pub const splitBackwardsAny = @import("mem/iterate.zig").splitBackwardsAny;
pub const splitBackwardsSequence = @import("mem/iterate.zig").splitBackwardsSequence;
pub const TokenIterator = @import("mem/iterate.zig").TokenIterator;
pub const SplitIterator = @import("mem/iterate.zig").SplitIterator;
pub const SplitBackwardsIterator = @import("mem/iterate.zig").SplitBackwardsIterator;
pub const window = @import("mem/iterate.zig").window;
pub const WindowIterator = @import("mem/iterate.zig").WindowIterator;

pub const swap = @import("mem/modify.zig").swap;
pub const reverse = @import("mem/modify.zig").reverse;
pub const rotate = @import("mem/modify.zig").rotate;
pub const copyForwards = @import("mem/modify.zig").copyForwards;
pub const copyBackwards = @import("mem/modify.zig").copyBackwards;
pub const replaceScalar = @import("mem/modify.zig").replaceScalar;
pub const replace = @import("mem/modify.zig").replace;
pub const replacementSize = @import("mem/modify.zig").replacementSize;
pub const collapseRepeats = @import("mem/modify.zig").collapseRepeats;
pub const collapseRepeatsLen = @import("mem/modify.zig").collapseRepeatsLen;

pub const findScalar = @import("mem/search.zig").findScalar;
pub const findScalarPos = @import("mem/search.zig").findScalarPos;
pub const findScalarLast = @import("mem/search.zig").findScalarLast;
pub const findAny = @import("mem/search.zig").findAny;
pub const findAnyPos = @import("mem/search.zig").findAnyPos;
pub const findLastAny = @import("mem/search.zig").findLastAny;
pub const findNone = @import("mem/search.zig").findNone;
pub const findNonePos = @import("mem/search.zig").findNonePos;
pub const findLastNone = @import("mem/search.zig").findLastNone;
pub const find = @import("mem/search.zig").find;
pub const findPos = @import("mem/search.zig").findPos;
pub const findLast = @import("mem/search.zig").findLast;
pub const count = @import("mem/search.zig").count;
pub const countScalar = @import("mem/search.zig").countScalar;
pub const containsAtLeast = @import("mem/search.zig").containsAtLeast;
pub const containsAtLeastScalar = @import("mem/search.zig").containsAtLeastScalar;
pub const findMin = @import("mem/search.zig").findMin;
pub const min = @import("mem/search.zig").min;
pub const findMax = @import("mem/search.zig").findMax;
pub const max = @import("mem/search.zig").max;
pub const findMinMax = @import("mem/search.zig").findMinMax;
pub const minMax = @import("mem/search.zig").minMax;

pub const findSentinel = @import("mem/sentinel.zig").findSentinel;
pub const len = @import("mem/sentinel.zig").len;
pub const span = @import("mem/sentinel.zig").span;
pub const sliceTo = @import("mem/sentinel.zig").sliceTo;

pub const zeroes = @import("mem/zero.zig").zeroes;
pub const zeroInit = @import("mem/zero.zig").zeroInit;

// The older names.
pub const indexOfDiff = findDiff;
pub const indexOfSentinel = findSentinel;
pub const indexOfScalar = findScalar;
pub const lastIndexOfScalar = findScalarLast;
pub const indexOfScalarPos = findScalarPos;
pub const indexOfAny = findAny;
pub const lastIndexOfAny = findLastAny;
pub const indexOfAnyPos = findAnyPos;
pub const indexOfNone = findNone;
pub const lastIndexOfNone = findLastNone;
pub const indexOfNonePos = findNonePos;
pub const indexOf = find;
pub const lastIndexOf = findLast;
pub const indexOfPos = findPos;
pub const indexOfMin = findMin;
pub const indexOfMax = findMax;
pub const indexOfMinMax = findMinMax;
