const convention = @import("shader").compute(@import("options").width, 8 * @import("physics").drag, 1);

export fn main() callconv(convention) void {}
