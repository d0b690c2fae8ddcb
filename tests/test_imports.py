from graphlib import TopologicalSorter

import grimp


def test_no_source_files_import_each_other():
    graph = grimp.build_graph("predictor", "jobs", "prophet_web", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
