use super::*;

#[test]
fn eight_writers_land_all_two_hundred_artifacts() {
    eight_writers_land_everything(World::new());
}

#[test]
fn so_they_do_if_each_commit_counts_against_the_limit_of_eighty_a_minute() {
    let world = World::new();
    world.github.configure(|settings| {
        let limits = settings.secondary_limits.as_mut().unwrap();
        // Lost races count too, and an hour's wait is reported rather than sat out.
        (limits.mutations_create_content, limits.content_per_hour) = (true, 100_000);
    });
    eight_writers_land_everything(world);
}

fn eight_writers_land_everything(world: World) {
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let user = world.user.sharing_home();
            scope.spawn(move || {
                for number in 0..25 {
                    ok(
                        &user,
                        "artifact_publish",
                        json!({ "content": format!("# Page {writer} {number}") }),
                    );
                }
            });
        }
    });
    let ids = |document: Value| {
        let mut ids: Vec<_> = document["artifacts"].as_object().unwrap().keys().cloned().collect();
        ids.sort();
        ids
    };
    assert_eq!(ids(world.manifest()).len(), 200);
    assert_eq!(ids(world.registry()), ids(world.manifest()));
    assert_eq!(world.repo().commits(BRANCH).len(), 201);
    assert_has(
        &std::fs::read_to_string(world.user.home().join(ROW).join("index.html")).unwrap(),
        "(200)",
    );
    git(&world.repo(), &["fsck", "--strict"]);
}
