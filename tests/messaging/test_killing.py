def spawn(device, name, by=None):
    return device.start(name, is_worker=True, spawned_by=by)


def test_an_agent_kills_what_it_or_its_workers_spawned_and_nothing_else(device, luna, nova):
    worker = spawn(device, "job-1", "luna")
    spawn(device, "job-2", "job-1")
    for killer, name in ((nova, "job-1"), (luna, "nova"), (worker, "luna"), (luna, "luna")):
        assert killer.refused(f"agents/{name}/kill/", {})["code"] == "not_its_worker"
    for killer, name in ((luna, "job-2"), (luna, "job-1"), (device, "nova")):
        assert killer.post(f"agents/{name}/kill/")["status"] == "stopped"


def test_a_stop_is_no_way_round_the_rule(device, luna, nova):
    worker = spawn(device, "job-1", "luna")
    assert nova.refused("agents/job-1/stop/", {})["code"] == "not_its_worker"
    assert worker.stop()["status"] == "stopped"


def test_a_reused_name_is_not_the_old_spawners_to_kill(device, luna):
    spawn(device, "job-1", "luna").stop()
    device.start("job-1")
    assert luna.refused("agents/job-1/kill/", {})["code"] == "not_its_worker"
    assert device.get("agents/", worker="true")["results"] == []


def test_two_that_spawned_each_other_are_not_a_third_ones(device, luna, nova):
    spawn(device, "job-1", "luna")
    luna.stop()
    spawn(device, "luna", "job-1")
    assert nova.refused("agents/luna/kill/", {})["code"] == "not_its_worker"
    (found,) = device.get("agents/", spawned_by="luna")["results"]
    assert (found["name"], found["is_worker"], found["spawned_by"]) == ("job-1", True, "luna")
