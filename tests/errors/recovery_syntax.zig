// Each line that ends in a comment has one error, and no other line has any.
const Light = struct {
    power: f32 // A field.
    range: f32,

    fn reach(light: Light) f32 {
        return light.range * ; // An operand.
    }
};
var number: u32 = 0;

fn add(left: u32, right: u32) u32 {
    return left +% right;
}

export fn main() callconv(.kernel) void {
    const one = 1 // The end of a statement,
    const two = 2 // and of the next.
    number = add(one two); // An argument.
    cnst three = 3; // A keyword.
    number = three;
    number = true; // A type, after all those.
    number = misspelt; // A name.
}
