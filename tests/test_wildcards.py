import random

from p4enc.perforce.wildcards import cover
from p4enc.policy.patterns import Pattern


def matched(arguments, paths):
    patterns = [Pattern(argument.encode()) for argument in arguments]
    return [path for path in paths for pattern in patterns if pattern.matches(path.encode())]


def test_sources_beside_assets_take_one_wildcard_an_extension():
    wanted = [f"//depot/M{i % 30}/F{i}.{('cpp', 'h', 'CPP')[i % 3]}" for i in range(3000)]
    assets = {f"//depot/M{i % 30}/F{i}.{('uasset', 'bmp')[i % 2]}": 100 for i in range(300)}
    arguments = cover(wanted, assets)
    assert (len(arguments), matched(arguments, assets), len(matched(arguments, wanted))) == (3, [], 3000)


def test_many_extensions_none_at_all_and_a_skipped_tree():
    names = [f"F{i}" + (f".e{i % 40}x" if i % 9 else "") for i in range(5000)]
    wanted = [f"//depot/Game/M{i % 50}/{name}" for i, name in enumerate(names)]
    unwanted = {f"//depot/Game/ThirdParty/L{i % 50}/{name}": 1 for i, name in enumerate(names)}
    unwanted |= {f"//depot/Game/M{i % 50}/A{i}.png": 100 for i in range(200)}
    arguments = cover(wanted, unwanted)
    assert len(arguments) <= 15
    assert matched(arguments, unwanted) == []


def test_when_nothing_sets_them_apart_the_arguments_stay_bounded():
    paths = [f"//depot/{random.Random(i).getrandbits(40):x}.asset" for i in range(8000)]
    arguments = cover(paths[::2], dict.fromkeys(paths[1::2], 100))
    assert len(arguments) <= 100
    assert matched(arguments, paths[::2]) == paths[::2]
