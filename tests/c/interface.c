/* carom.h from C99. Each expected value is a closed form. */
#include <carom.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(bool holds, const char* text, int line) {
  if (holds) return;
  ++failures;
  printf("line %d: %s (the last error is: %s)\n", line, text, carom_last_error());
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == CAROM_OK)
#define NEAR(value, expected) EXPECT(fabs((value) - (expected)) < 1e-9)
#define REFUSED(call, words) EXPECT((call) == CAROM_BAD_INPUT && strstr(carom_last_error(), words) != NULL)

static void impacts_of_bodies(carom_resolver* resolver) {
  const carom_rigid_body row[] = {
      {.velocity = {1, 0, 0}, .mass = 1}, {.position = {1, 0, 0}, .mass = 1}, {.position = {2, 0, 0}, .mass = 1}};
  carom_contact contacts[] = {{.a = 0, .b = 1, .normal = {1, 0, 0}, .restitution = 1},
                              {.a = 1, .b = 2, .normal = {1, 0, 0}, .restitution = 1}};
  carom_impact impact;
  OK(carom_resolve_bodies(resolver, row, 3, contacts, 2, NULL, &impact));
  NEAR(impact.velocity[12], 1);
  OK(carom_resolve_bodies(resolver, row, 3, contacts, 2, &(carom_options){.law = "simultaneous"}, &impact));
  NEAR(impact.velocity[0], -1.0 / 3);
  NEAR(impact.impulse[1], 2.0 / 3);

  const carom_rigid_body disk = {.position = {0, 1, 0}, .velocity = {3, -9, 0}, .mass = 1, .inertia = {[8] = 0.5}};
  const carom_contact floor = {.a = CAROM_GROUND, .normal = {0, 1, 0}, .friction = 1};
  OK(carom_resolve_bodies(resolver, &disk, 1, &floor, 1, NULL, &impact));
  NEAR(impact.velocity[0], 2);
  NEAR(impact.velocity[5], -2);
  NEAR(impact.friction_impulse[0], -1);

  REFUSED(carom_resolve_bodies(resolver, row, 2, contacts, 2, NULL, &impact), "no body 2");
  REFUSED(carom_resolve_bodies(resolver, NULL, 3, contacts, 2, NULL, &impact), "bodies is NULL");
  REFUSED(carom_resolve_bodies(resolver, row, 3, contacts, 2, &(carom_options){.law = "cascades"}, &impact), "cascade");
  REFUSED(carom_resolve_bodies(resolver, row, 3, contacts, 2, &(carom_options){.order = "any"}, &impact), "fastest");
  contacts[0].kind = 7;
  REFUSED(carom_resolve_bodies(resolver, row, 3, contacts, 2, NULL, &impact), "kind");
}

static void impacts_of_matrices(carom_resolver* resolver) {
  const size_t diagonal[] = {0, 1, 2};
  const double masses[] = {1, 1, 0.1}, normal[] = {0, 1, 0}, tangent[] = {1, 0, 0.5}, before[] = {7, -10, 0},
               half = 0.5;
  carom_matrix_problem problem = {.mass = {3, 3, masses, diagonal, diagonal, 3},
                                  .jacobian = {.rows = 1, .columns = 3, .values = normal},
                                  .tangents = {.rows = 1, .columns = 3, .values = tangent},
                                  .velocity = before,
                                  .restitution = &half,
                                  .friction = &half};
  carom_impact impact;
  OK(carom_resolve_matrices(resolver, &problem, NULL, &impact));
  NEAR(impact.velocity[0], 5);
  NEAR(impact.velocity[1], 5);
  NEAR(impact.friction_impulse[0], -2);

  problem.joints = problem.tangents;
  OK(carom_resolve_matrices(resolver, &problem, NULL, &impact));
  EXPECT(impact.note_count == 1 && strcmp(impact.notes[0].code, "joint") == 0);
  problem.jacobian.values = NULL;
  REFUSED(carom_resolve_matrices(resolver, &problem, NULL, &impact), "jacobian");
}

static bool says(char* text, const char* words) {
  const bool found = text != NULL && strstr(text, words) != NULL;
  carom_free(text);
  return found;
}

static void scenes(void) {
  char *scene = NULL, *json = NULL;
  OK(carom_example("one-hits-two-side-by-side", &scene));
  EXPECT(carom_resolve_scene(scene, &json) == CAROM_OK && says(json, "\"collisions\": 2"));
  EXPECT(carom_differentiate_scene(scene, &json) == CAROM_OK && says(json, "\"smooth\": false"));
  EXPECT(carom_compare_scene(scene, &json) == CAROM_OK && says(json, "\"hertz\""));
  EXPECT(carom_scene_outcomes(scene, 0, &json) == CAROM_OK && says(json, "\"unique\": false"));
  EXPECT(carom_trace_scene(scene, &json) == CAROM_OK && says(json, "\"impulses\""));
  EXPECT(carom_scene_figure(scene, &json) == CAROM_OK && says(json, "\"kind\": \"ball\""));
  carom_free(scene);
  EXPECT(carom_laws(&json) == CAROM_OK && says(json, "[{\"name\": \"cascade\""));
  EXPECT(carom_examples(&json) == CAROM_OK && says(json, "\"cradle\""));
  const char rows[] = "x,y,radius\n0,0,1\n2.125,0,1\n";
  OK(carom_read_scene(rows, strlen(rows), "balls.csv", &scene));
  carom_vector shift;
  OK(carom_scene_snap(scene, 1, 0.25, &shift));
  NEAR(shift.x, -0.125);
  REFUSED(carom_scene_snap(scene, 2, 0.25, &shift), "no body 2");
  carom_free(scene);
  REFUSED(carom_resolve_scene("{\"bodies\": [", &json), "line 1");
  REFUSED(carom_example(NULL, &json), "name is NULL");
}

static const char* const table = "{\"domain\": {\"min\": [0, 0], \"max\": [10, 10]}, \"bodies\": ["
                                 "{\"name\": \"spare\", \"radius\": 0.5, \"position\": [1, 8]},"
                                 "{\"name\": \"cue\", \"radius\": 0.5, \"position\": [1, 1], \"velocity\": [1, 0]}]}";

static void edits_and_events(carom_world* world, carom_id cue, carom_id ball) {
  carom_id spare = CAROM_NO_ID;
  size_t count = 0;
  const carom_event* events = NULL;
  char* name = NULL;
  OK(carom_body_id(world, 0, &spare));
  OK(carom_body_remove(world, spare));
  EXPECT(!carom_body_exists(world, spare) && carom_body_exists(world, cue));
  EXPECT(carom_body_index(world, cue, &count) == CAROM_OK && count == 0);
  EXPECT(carom_body_set_drag(world, spare, 1, 1) == CAROM_BAD_INPUT);
  REFUSED(carom_body_add(world, "{\"radius\": 0.5, \"position\": [1.2, 1]}", NULL), "overlap");

  OK(carom_world_record_events(world, true));
  OK(carom_world_advance_to(world, 8));
  OK(carom_world_take_events(world, &events, &count));
  EXPECT(count == 2 && events[0].kind == CAROM_IMPACT && events[0].a == cue && events[0].b == ball);
  if (count != 2) return;
  NEAR(events[0].time, 2);
  NEAR(events[1].time, 7.5);
  NEAR(events[1].impulse, 2);
  EXPECT(carom_body_name(world, events[1].b, &name) == CAROM_OK && says(name, "x-max"));
  EXPECT(carom_world_take_events(world, &events, &count) == CAROM_OK && count == 0);
}

static void queries(const carom_world* world, carom_id cue, carom_id ball) {
  carom_hit hit;
  carom_proximity near;
  carom_id found[1];
  size_t count = 0;
  OK(carom_cast_ray(world, &(carom_vector){1, 1, 0},
                    &(carom_cast){.direction = {1, 0, 0}, .ignored = &cue, .ignored_count = 1}, &hit));
  EXPECT(hit.body == ball);
  NEAR(hit.distance, 7.5);
  OK(carom_cast_shape(world, "{\"radius\": 1, \"position\": [3, 5]}", &(carom_cast){.direction = {0, -1, 0}}, &hit));
  NEAR(hit.distance, 2.5);
  OK(carom_cast_ray(world, &(carom_vector){5, 5, 0}, &(carom_cast){.direction = {0, 1, 0}, .max_distance = 1}, &hit));
  EXPECT(hit.body == CAROM_NO_ID);
  OK(carom_bodies_in(world, "{\"shape\": \"box\", \"size\": [8, 1], \"position\": [5, 1]}", found, 1, &count));
  EXPECT(count == 2 && found[0] == cue);
  EXPECT(carom_bodies_at(world, &(carom_vector){9, 1, 0}, NULL, 0, &count) == CAROM_OK && count == 1);
  OK(carom_body_proximity(world, cue, ball, &near));
  NEAR(near.distance, 5);
}

static void joints_and_forces(carom_world* world, carom_id cue, carom_id ball) {
  carom_id joint = CAROM_NO_ID, again = CAROM_NO_ID;
  carom_state states[2];
  double angle = 0, speed = 0;
  OK(carom_body_set_states(world, &ball, &(carom_state){.position = {5, 5, 0}}, 1));
  OK(carom_body_set_force(world, ball, &(carom_vector){0, 2, 0}, NULL));
  OK(carom_body_apply_impulse(world, ball, &(carom_vector){1, 0, 0}, &(carom_vector){5, 5, 0}));
  OK(carom_joint_add(world, cue, CAROM_NO_ID, "{\"type\": \"pin\", \"name\": \"axle\", \"point\": [3, 1]}", &joint));
  EXPECT(carom_joint_find(world, "axle", &again) == CAROM_OK && again == joint);
  OK(carom_joint_set_force(world, joint, 0.25));
  OK(carom_world_advance_to(world, 9));
  OK(carom_joint_state(world, joint, &angle, &speed));
  NEAR(angle, 1);
  NEAR(speed, 2);
  OK(carom_body_states(world, 0, 2, states));
  NEAR(states[1].position.x, 6);
  NEAR(states[1].position.y, 6);
  REFUSED(carom_body_states(world, 1, 2, states), "2 bodies");
  OK(carom_joint_remove(world, joint));
  EXPECT(carom_world_joint_count(world) == 0 && carom_joint_set_motor(world, joint, 1, 1) == CAROM_BAD_INPUT);
}

static void copies(const carom_world* world, carom_id ball) {
  carom_world* twins[2] = {NULL, NULL};
  carom_state states[2];
  char* bytes = NULL;
  size_t size = 0;
  OK(carom_world_copy(world, &twins[0]));
  OK(carom_world_checkpoint(world, &bytes, &size));
  EXPECT(carom_world_restore(bytes, size / 2, &twins[1]) == CAROM_BAD_INPUT && twins[1] == NULL);
  OK(carom_world_restore(bytes, size, &twins[1]));
  carom_free(bytes);
  for (int k = 0; k < 2; ++k) {
    bool met = false;
    EXPECT(carom_world_advance_to_next_impact(twins[k], 100, &met) == CAROM_OK && met);
    NEAR(carom_world_time(twins[k]), 8 + sqrt(4.5));
    OK(carom_body_state(twins[k], ball, &states[k]));
    carom_world_destroy(twins[k]);
  }
  EXPECT(states[0].position.x == states[1].position.x);
  EXPECT(carom_world_result(world, true, &bytes) == CAROM_OK && says(bytes, "\"time\": 9"));
  EXPECT(carom_world_scene(world, &bytes) == CAROM_OK && says(bytes, "\"cue\""));
}

static void strokes_and_logs(void) {
  carom_world* world = NULL;
  carom_id cue = CAROM_NO_ID;
  carom_state state;
  char* json = NULL;
  char text[100] = "";
  OK(carom_world_create(table, &world));
  OK(carom_body_find(world, "cue", &cue));
  OK(carom_body_strike(world, cue, &(carom_stroke){.speed = 1, .aim = {1, 0, 0}}));
  OK(carom_body_state(world, cue, &state));
  NEAR(state.velocity.x, 1.73 * 10 / 13);
  EXPECT(carom_world_measure(world, "speeds", &json) == CAROM_OK && says(json, "\"maxwell\""));
  EXPECT(carom_world_links(world, &json) == CAROM_OK && says(json, "[]"));

  REFUSED(carom_world_finish_log(world), "no log");
  OK(carom_world_start_log(world, "c-events.csv"));
  OK(carom_world_advance_at_most(world, 100, 1));
  NEAR(carom_world_time(world), 8.5 / state.velocity.x);
  OK(carom_world_finish_log(world));
  FILE* log = fopen("c-events.csv", "r");
  EXPECT(log != NULL && fread(text, 1, sizeof text - 1, log) > 0 && fclose(log) == 0 && strstr(text, "cue") != NULL);
  EXPECT(remove("c-events.csv") == 0);
  EXPECT(carom_world_take_notes(world, &json) == CAROM_OK && says(json, "[]"));
  carom_world_destroy(world);
}

int main(void) {
  carom_resolver* resolver = NULL;
  OK(carom_resolver_create(&resolver));
  impacts_of_bodies(resolver);
  impacts_of_matrices(resolver);
  carom_resolver_destroy(resolver);
  scenes();
  strokes_and_logs();

  carom_world* world = NULL;
  carom_id cue = CAROM_NO_ID, ball = CAROM_NO_ID;
  REFUSED(carom_world_open("no such file.json", &world), "no such file.json");
  REFUSED(carom_world_advance_to(world, 1), "world is NULL");
  OK(carom_world_create(table, &world));
  OK(carom_body_find(world, "cue", &cue));
  OK(carom_body_add(world, "{\"radius\": 0.5, \"position\": [4, 1]}", &ball));
  edits_and_events(world, cue, ball);
  queries(world, cue, ball);
  joints_and_forces(world, cue, ball);
  copies(world, ball);
  carom_world_destroy(world);
  return failures == 0 ? 0 : 1;
}
