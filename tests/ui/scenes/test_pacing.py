from samples import build_scene, open_url


def test_bean_line_has_visibly_moved_by_the_warm_up_frame():
    scene = build_scene(open_url("/beans"))
    slopes = scene.arrays["weights"][scene.arrays["after"], 1]
    assert slopes[8] - slopes[0] < 0.01  # the smallest beans come first
    assert 0.05 < slopes[scene.warm_up_frame] - slopes[0] < 0.15


def test_only_a_run_with_few_updates_plays_each_of_them():
    assert build_scene(open_url("/")).plays_updates
    assert not build_scene(open_url("/?data=blobs&flip=0.2")).plays_updates
    assert not build_scene(open_url("/beans")).plays_updates
