MASTER = "data/state/master_state.json"


def test_another_branchs_test_counts_and_old_commits_are_not_this_ones(folder):
    folder.write("app.py", "x = 1\n")
    folder.commit()
    folder.git("switch", "-qc", "other")
    folder.write("more.py", "y = 1\n")
    folder.git("add", "-A")
    folder.spawn(["git", "commit", "-qm", "Long ago"], env={"GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"})
    folder.git("switch", "-q", "main")
    folder.run("init", "coding", session="s1")
    before = folder.read(MASTER)

    folder.git("switch", "-q", "other")
    folder.bash("pytest", "==== 2 passed in 0.10s ====")
    folder.stop()
    assert (folder.read(MASTER)["tests_total"], folder.read(MASTER)["git_info"]["commits_this_session"]) == (
        2,
        0,
    )

    folder.git("switch", "-q", "main")
    folder.write(MASTER, before)
    folder.stop()
    assert folder.read(MASTER)["tests_total"] == 0
