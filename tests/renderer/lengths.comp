// Reverses a list through workgroup memory. One constant gives every length.
#version 460

layout(constant_id = 0) const uint COUNT = 2;
layout(binding = 0) buffer Numbers { uint items[COUNT]; } numbers;
layout(binding = 1) buffer Last { uint item; } copies[COUNT];
shared uint tile[COUNT];

void main() {
    for (uint index = 0; index < COUNT; index++) tile[index] = numbers.items[index];
    for (uint index = 0; index < COUNT; index++) numbers.items[index] = tile[COUNT - 1 - index];
    copies[COUNT - 1].item = tile[COUNT - 1];
}
