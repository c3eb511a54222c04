"""A scene animated to 120 BPM in every way that a profile can hold, and a plain reading of what it shows."""

import math

import bpy

from blender import scenes

BEATS = 8
FRAMES_PER_BEAT = 12


def keys(holder, path, values):
    for beat, value in values.items():
        if path.startswith("["):
            holder[path[2:-2]] = value
        else:
            setattr(holder, path, value)
        holder.keyframe_insert(path, frame=1 + beat * FRAMES_PER_BEAT)


def add(name, data=None, **settings):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    for key, value in settings.items():
        setattr(item, key, value)
    return item


def drive(holder, path, expression, source, source_path):
    driver = holder.driver_add(path).driver
    target = driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = source.id_type, source, source_path
    driver.expression = expression


def with_nodes(owner):
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner


def build(dancer=True):
    scene = bpy.context.scene
    scene.frame_end = 1 + BEATS * FRAMES_PER_BEAT
    subject = scenes.chain("hips", "head") if dancer else add("Armature")
    keys(subject, "location", {0: (0, 0, 0), 8: (1.5, 0.5, 0)})
    if dancer:
        keys(subject.pose.bones["hips"], "location", {0: (0, 0, 0), 3: (0.3, 0, 0.2), 8: (0, 0.1, 0)})
        keys(subject.pose.bones["head"], "rotation_quaternion", {0: (1, 0, 0, 0), 8: (0.8, 0.6, 0, 0)})

    crane = add("Crane", rotation_mode="QUATERNION")
    keys(crane, "rotation_quaternion", {0: (1, 0, 0, 0), 8: (0.6, 0, 0, 0.8)})
    camera = add("Camera", bpy.data.cameras.new("Camera"), parent=crane, location=(0, -6, 2))
    camera.constraints.new("TRACK_TO").target = subject
    camera.constraints.new("COPY_LOCATION").target = subject
    camera.constraints[1].use_offset = True  # It would add a second time, if it were left on.
    keys(camera.data, "lens", {0: 35, 5: 85})
    keys(camera.data.dof, "focus_distance", {0: 6, 8: 2.5})
    wide = add("Wide", bpy.data.cameras.new("Wide"))
    keys(wide, "location", {0: (0, -9, 1), 8: (0, -9, 3)})
    scenes.curves(wide.animation_data.action)[0].modifiers.new("NOISE")
    for beat, cut_to in (0, camera), (4, wide), (6, camera):
        scene.timeline_markers.new("cut", frame=1 + beat * FRAMES_PER_BEAT).camera = cut_to

    light = add('Key "1"', bpy.data.lights.new('Key "1"', "SPOT"), location=(2, -2, 4))
    keys(light.data, "energy", {0: 100, 2: 4000, 8: 250})
    keys(light.data, "color", {0: (1, 0.2, 0.1), 8: (0.1, 0.3, 1)})
    keys(light, '["mood"]', {0: 0.0, 8: 3.0})
    drive(light.data, "spot_size", "0.4 + var / 10", light, '["mood"]')

    mesh = bpy.data.meshes.new("Face")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [], [(0, 1, 2)])
    face = add("Face", mesh)
    face.shape_key_add(name="Basis")
    keys(face.shape_key_add(name="Lächeln"), "value", {0: 0, 3: 1, 8: 0.25})
    mesh.materials.append(with_nodes(bpy.data.materials.new("Skin")))
    keys(skin().inputs["Base Color"], "default_value", {0: (1, 0, 0, 1), 8: (0, 0.5, 1, 1)})
    keys(skin().inputs["Emission Strength"], "default_value", {0: 0, 4: 12})
    scene.world = with_nodes(bpy.data.worlds.new("Sky"))
    keys(sky(), "default_value", {0: 0.1, 8: 2})
    sign = add("Sign")
    keys(sign, "hide_viewport", {0: False, 2: True, 5: False})
    keys(sign, "hide_render", {0: False, 3: True, 6: False})
    keys(sign, "rotation_euler", {0: (0, 0, 0), 8: (0, 0, 6 * math.pi)})
    scene.frame_set(1)


def skin():
    return bpy.data.materials["Skin"].node_tree.nodes["Principled BSDF"]


def sky():
    return bpy.data.worlds["Sky"].node_tree.nodes["Background"].inputs["Strength"]


def shown():
    """What a render would use."""
    objects, light = bpy.data.objects, bpy.data.lights['Key "1"']
    found = {
        name: [x for row in objects[name].matrix_world for x in row]
        for name in ("Camera", "Wide", "Armature")
    }
    if objects["Armature"].pose:
        found["bones"] = scenes.matrices(objects["Armature"])
    found["lens"] = [objects["Camera"].data.lens, objects["Camera"].data.dof.focus_distance]
    found["cut"] = [float(bpy.context.scene.camera == objects["Wide"])]
    found["light"] = [light.energy, *light.color, light.spot_size, objects['Key "1"']["mood"]]
    found["face"] = [
        *scenes.vertices(objects["Face"])[0],
        objects["Face"].data.shape_keys.key_blocks[1].value,
    ]
    found["skin"] = [
        *skin().inputs["Base Color"].default_value,
        skin().inputs["Emission Strength"].default_value,
    ]
    found["sky"] = [sky().default_value]
    found["sign"] = [
        objects["Sign"].hide_render,
        objects["Sign"].hide_viewport,
        objects["Sign"].rotation_euler.z,
    ]
    return found


def at_each_beat():
    rows = []
    for beat in range(BEATS):
        scenes.go_to(1 + beat * FRAMES_PER_BEAT)
        rows.append(shown())
    scenes.go_to(1)
    return rows


def worst_difference(wanted):
    found = shown()
    return max((abs(a - b), name) for name in wanted for a, b in zip(found[name], wanted[name], strict=True))
