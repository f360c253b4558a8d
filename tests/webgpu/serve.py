"""Runs modules through wgpu, for tests/suite/webgpu.

Each line of the input is a job in JSON, and gets a line of output: null, or the text of an error. A job has a `module`
and its `resources`. With `groups` it dispatches `entry`. Otherwise it draws a triangle into the file `picture`.
"""

import json
import sys
from pathlib import Path

import wgpu

SIZE = (2, 2, 1)
FORMAT = "rgba8unorm"
ROWS = {"bytes_per_row": 4 * SIZE[0]}
FEATURES = ["shader-int64", "shader-f16", "shader-f64"]
LIMITS = {"max-storage-buffers-per-shader-stage": 48}
BUFFER_USAGE = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_SRC


def create(device, resource):
    """Gives what a binding holds, and its part of the layout."""
    kind = resource["kind"]
    if kind == "sampler":
        return device.create_sampler(), {"sampler": {}}
    data = Path(resource["file"]).read_bytes()
    if kind == "texture":
        usage = wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST
        texture = device.create_texture(size=SIZE, format=FORMAT, usage=usage)
        device.queue.write_texture({"texture": texture}, data, ROWS, SIZE)
        return texture.create_view(), {"texture": {}}
    return device.create_buffer_with_data(data=data, usage=BUFFER_USAGE), {"buffer": {"type": kind}}


def dispatch(device, job, module, layout, group):
    pipeline = device.create_compute_pipeline(layout=layout, compute={"module": module, "entry_point": job["entry"]})
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(0, group)
    work.dispatch_workgroups(job["groups"])
    work.end()
    device.queue.submit([encoder.finish()])


def draw(device, job, module, layout, group):
    pipeline = device.create_render_pipeline(
        layout=layout,
        vertex={"module": module, "entry_point": "vertex"},
        fragment={"module": module, "entry_point": "fragment", "targets": [{"format": FORMAT}]},
    )
    usage = wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC
    target = device.create_texture(size=SIZE, format=FORMAT, usage=usage)
    encoder = device.create_command_encoder()
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    work = encoder.begin_render_pass(color_attachments=[attachment])
    work.set_pipeline(pipeline)
    work.set_bind_group(0, group)
    work.draw(3)
    work.end()
    device.queue.submit([encoder.finish()])
    Path(job["picture"]).write_bytes(device.queue.read_texture({"texture": target}, ROWS, SIZE))


def run(device, job):
    module = device.create_shader_module(code=Path(job["module"]).read_bytes())
    is_compute = "groups" in job
    stages = wgpu.ShaderStage.COMPUTE if is_compute else wgpu.ShaderStage.VERTEX | wgpu.ShaderStage.FRAGMENT
    created = [(resource, *create(device, resource)) for resource in job["resources"]]
    slots = [{"binding": resource["binding"], "visibility": stages, **slot} for resource, _, slot in created]
    group_layout = device.create_bind_group_layout(entries=slots)
    entries = [{"binding": resource["binding"], "resource": held} for resource, held, _ in created]
    group = device.create_bind_group(layout=group_layout, entries=entries)
    layout = device.create_pipeline_layout(bind_group_layouts=[group_layout])
    (dispatch if is_compute else draw)(device, job, module, layout, group)
    for resource, held, _ in created:
        if resource["kind"] == "storage":
            Path(resource["file"]).write_bytes(device.queue.read_buffer(held))


def main():
    # naga warns of each decoration that it drops.
    wgpu.logger.setLevel("ERROR")
    device = wgpu.gpu.request_adapter_sync().request_device_sync(required_features=FEATURES, required_limits=LIMITS)
    for line in sys.stdin:
        try:
            answer = run(device, json.loads(line))
        except wgpu.GPUError as error:
            answer = str(error)
        print(json.dumps(answer), flush=True)


main()
