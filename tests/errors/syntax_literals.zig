const a = 1.0f;
const b = 0x_1;
const c = 'ab';
const d = "\q";
const e = 012;
const f = 1 < 2 < 3;
const g = @intcast(1);
const h = *const const u8;
