from tests.lab.fixtures import bench  # noqa: F401
