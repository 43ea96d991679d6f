import networkx as nx
import pytest
import shapely


@pytest.mark.parametrize(("name", "count"), [("beats", 20), ("zones", 80)])
def test_areas_tile_the_city(layers, name, count):
    areas, city = layers[name], layers["boundary"].geometry[0]
    assert len(areas) == count
    assert (areas.is_valid & (areas.geom_type == "Polygon") & (areas.count_interior_rings() == 0)).all()
    assert shapely.coverage_is_valid(areas.geometry)
    assert areas.union_all().symmetric_difference(city).area < 1e-4 * city.area


def test_every_corner_can_be_driven_to_from_every_other(layers):
    streets, graph = layers["streets"], nx.DiGraph()
    for line, oneway in zip(streets.geometry, streets.oneway, strict=True):
        graph.add_edge(line.coords[0], line.coords[-1])
        if oneway == "no":
            graph.add_edge(line.coords[-1], line.coords[0])
    assert nx.is_strongly_connected(graph)
    assert 0.01 < (streets.oneway == "yes").mean() < 0.1
    assert streets.sindex.query(streets.geometry, predicate="crosses").size == 0


def test_incidents_lie_beside_a_street_in_their_beat(layers, mapped):
    sites = mapped.drop_duplicates(["address", "beat", "longitude", "latitude"])
    assert sites.address.is_unique
    _, gaps_m = layers["streets"].sindex.nearest(sites.geometry, return_distance=True)
    assert gaps_m.max() < 15
    beats = layers["beats"].set_index("beat").geometry[sites.beat]
    assert shapely.dwithin(beats.to_numpy(), sites.geometry.to_numpy(), 0.2).all()
