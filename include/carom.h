/* Carom for C, and for any language that can call C. Link the shared library carom_c. docs/c.md explains.
 *
 * Every function that can fail returns a status, and no exception leaves it. After a failure carom_last_error tells
 * why, and the outputs are unchanged. An output that is not wanted may be NULL. Text is UTF-8.
 * 2D is 3D with z = 0, and a 2D spin is the z of a vector. */
#ifndef CAROM_H
#define CAROM_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size, cppcoreguidelines-*): it is C */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(CAROM_BUILDING_C)
#define CAROM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CAROM_API __attribute__((visibility("default"), used))
#else
#define CAROM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** @name Basics
 * @{ */

/** How a call ended. */
typedef enum carom_status {
  CAROM_OK = 0,
  /** The input was refused, and nothing has changed. Only a run that cannot go on stays where it has stopped. */
  CAROM_BAD_INPUT = 1,
  CAROM_OUT_OF_MEMORY = 2,
  /** Any other fault, such as a full disk. */
  CAROM_FAILED = 3
} carom_status;

typedef struct carom_vector {
  double x, y, z;
} carom_vector;

/** Such as "0.2.0". */
CAROM_API const char* carom_version(void);
/** The message of this thread's last failure. It is valid until its next one. */
CAROM_API const char* carom_last_error(void);
/** Frees text or bytes that Carom gave as a `char**`. It takes NULL. */
CAROM_API void carom_free(void* memory);

/** @}
 * @name One impact, from bodies or matrices
 * @{ */

/** Stands for the immovable world where a body's index is expected. */
#define CAROM_GROUND SIZE_MAX

/** All zeros, or a NULL in its place, gives the defaults. */
typedef struct carom_options {
  /** The name of a law. NULL is "cascade". */
  const char* law;
  /** 0 is the default, 100,000,000. */
  uint64_t step_limit;
  /** For the serial law: "random", "fastest" or "listed". NULL is "random". */
  const char* order;
  /** Of a random order. 0 is the default, 1. */
  uint64_t seed;
} carom_options;

typedef struct carom_rigid_body {
  /** The centre of mass. */
  carom_vector position;
  carom_vector velocity;
  carom_vector spin;
  double mass;
  /** In the world frame, by rows. If it is all zeros the body does not turn. In 2D, give the last entry alone. */
  double inertia[9];
  /** It has infinite mass, and keeps its velocity and spin. */
  bool fixed;
} carom_rigid_body;

typedef enum carom_contact_kind {
  /** Pushes the bodies apart along the normal. */
  CAROM_CONTACT = 0,
  /** Keeps their speed along the normal zero. */
  CAROM_JOINT = 1,
  /** Keeps their relative spin about the normal zero. */
  CAROM_ANGULAR_JOINT = 2
} carom_contact_kind;

typedef struct carom_contact {
  size_t a, b;
  /** In the world. It matters if either body can turn. */
  carom_vector point;
  /** From `a` to `b`, of any length. */
  carom_vector normal;
  /** Zero is plastic. */
  double restitution;
  double friction;
  double tangential_restitution;
  /** For the spring and hertz laws. 0 is the default, 1. */
  double stiffness;
  /** For the cascade. 0 is the default, 1. */
  double gap;
  /** A carom_contact_kind. */
  int32_t kind;
} carom_contact;

/** Dense and by rows, or sparse. All zeros is a matrix with no rows. */
typedef struct carom_matrix {
  size_t rows, columns;
  /** rows × columns of them, or `entry_count` if it is sparse. */
  const double* values;
  /** If these are given, it is sparse. Entries at the same place add up. */
  const size_t *entry_rows, *entry_columns;
  size_t entry_count;
} carom_matrix;

/** Each contact's separation speed is jacobian × velocity + wall_speed. Any array but `velocity` may be NULL. */
typedef struct carom_matrix_problem {
  carom_matrix mass, jacobian;
  /** Rows whose speed stays zero. */
  carom_matrix joints;
  /** Each contact's one or two rows of slip, contact by contact. */
  carom_matrix tangents;
  /** One for each row of the mass. */
  const double* velocity;
  /** One for each contact. Without them it is 1. */
  const double* restitution;
  /** One for each contact. Without them it is 0. */
  const double* friction;
  /** One for each contact. Without them it is 0. */
  const double* tangential_restitution;
  /** One for each contact. Without them it is 0. */
  const double* wall_speed;
  /** One for each contact. Without them it is 1. */
  const double* stiffness;
  /** One for each contact. Without them it is 1. */
  const double* gap;
  /** One for each tangent. */
  const double* tangent_wall_speed;
} carom_matrix_problem;

/** Something that was not routine. */
typedef struct carom_note {
  const char *code, *text;
  uint64_t count;
  double energy;
} carom_note;

/** Its arrays belong to the resolver, and are valid until its next call. */
typedef struct carom_impact {
  /** From bodies: three of velocity and three of spin for each. From matrices: one for each coordinate. */
  const double* velocity;
  /** One for each contact. */
  const double* impulse;
  /** From bodies: three for each contact, on `b`. From matrices: one for each tangent. */
  const double* friction_impulse;
  /** From matrices: one for each row of the joints. */
  const double* joint_impulse;
  /** The solver's worst violation, as a share of the fastest starting approach. */
  double residual;
  uint64_t collisions;
  const carom_note* notes;
  size_t note_count;
} carom_impact;

/** Keeps its memory from one impact to the next. Each thread needs its own. */
typedef struct carom_resolver carom_resolver;

CAROM_API carom_status carom_resolver_create(carom_resolver** resolver);
/** It takes NULL. */
CAROM_API void carom_resolver_destroy(carom_resolver* resolver);
CAROM_API carom_status carom_resolve_bodies(carom_resolver* resolver, const carom_rigid_body* bodies, size_t body_count,
                                            const carom_contact* contacts, size_t contact_count,
                                            const carom_options* options, carom_impact* impact);
CAROM_API carom_status carom_resolve_matrices(carom_resolver* resolver, const carom_matrix_problem* problem,
                                              const carom_options* options, carom_impact* impact);

/** @}
 * @name Scenes
 * A scene is the text of a scene file, and a result is the command line's JSON. What they give is for carom_free.
 * @{ */

/** A list of the laws, each with its "name", "summary" and "takes_friction". */
CAROM_API carom_status carom_laws(char** json);
/** A list of the names of the built-in scenes. */
CAROM_API carom_status carom_examples(char** json);
/** The text of a built-in scene. */
CAROM_API carom_status carom_example(const char* name, char** scene);
/** Rewrites any scene file or table of balls as plain JSON. `name` stands for it in messages. */
CAROM_API carom_status carom_read_scene(const char* bytes, size_t size, const char* name, char** scene);
/** The velocities just after this instant. */
CAROM_API carom_status carom_resolve_scene(const char* scene, char** json);
/** Resolves it, and lists the rounds inside the impact. */
CAROM_API carom_status carom_trace_scene(const char* scene, char** json);
/** Resolves it, and gives the derivative. */
CAROM_API carom_status carom_differentiate_scene(const char* scene, char** json);
/** Resolves it under every law. */
CAROM_API carom_status carom_compare_scene(const char* scene, char** json);
/** Every outcome of its first impact. With 0 for `samples` it takes 1,000. */
CAROM_API carom_status carom_scene_outcomes(const char* scene, size_t samples, char** json);

/** @}
 * @name Worlds
 * Any number of threads may call the functions that take a const world at once.
 * @{ */

typedef struct carom_world carom_world;

/** Names a body, a wall of the domain or a joint for as long as it is in its world, and in that world's copies. */
typedef uint64_t carom_id;
/** No body. As an end of a joint, it is the ground. */
#define CAROM_NO_ID UINT64_MAX

typedef struct carom_state {
  carom_vector position, velocity, spin;
  /** 2D only. */
  double angle;
  /** 3D only: w, x, y and z. One that Carom gives has unit length. */
  double orientation[4];
  /** A pocket took it. */
  bool removed;
} carom_state;

/** From the text of a scene file. */
CAROM_API carom_status carom_world_create(const char* scene, carom_world** world);
/** From a scene file, a table of balls or a checkpoint. */
CAROM_API carom_status carom_world_open(const char* file, carom_world** world);
/** The copy goes on with the same bits. It records no events. */
CAROM_API carom_status carom_world_copy(const carom_world* world, carom_world** copy);
/** It takes NULL. */
CAROM_API void carom_world_destroy(carom_world* world);

/** A checkpoint's bytes, for carom_free. */
CAROM_API carom_status carom_world_checkpoint(const carom_world* world, char** bytes, size_t* size);
CAROM_API carom_status carom_world_restore(const char* bytes, size_t size, carom_world** world);
/** The present state as a scene file, for carom_free. */
CAROM_API carom_status carom_world_scene(const carom_world* world, char** scene);
/** The command line's JSON, for carom_free. A summary has no bodies and contacts. */
CAROM_API carom_status carom_world_result(const carom_world* world, bool summary, char** json);
/** One series of docs/measuring.md, such as "speeds", from this moment alone: its columns by name, for carom_free. */
CAROM_API carom_status carom_world_measure(const carom_world* world, const char* series, char** json);

/** If walls crush a body it fails, and the world stays as it was at that moment. */
CAROM_API carom_status carom_world_advance_to(carom_world* world, double time);
/** Stops sooner, at the impact that makes so many more collisions. */
CAROM_API carom_status carom_world_advance_at_most(carom_world* world, double time, uint64_t collisions);
/** If no impact comes by `latest`, it stops there. */
CAROM_API carom_status carom_world_advance_to_next_impact(carom_world* world, double latest, bool* met);
/** 0 is all cores. No result depends on it. */
CAROM_API carom_status carom_world_set_threads(carom_world* world, int32_t count);

/** It is 0 for NULL. */
CAROM_API double carom_world_time(const carom_world* world);
/** It is 0 for NULL. */
CAROM_API uint64_t carom_world_collisions(const carom_world* world);
/** It is 0 for NULL. */
CAROM_API int32_t carom_world_dimension(const carom_world* world);
/** It is 0 for NULL. */
CAROM_API size_t carom_world_body_count(const carom_world* world);
/** It is 0 for NULL. */
CAROM_API size_t carom_world_joint_count(const carom_world* world);

/** @}
 * @name Bodies
 * @{ */

/** Indices move down as earlier bodies are removed, and ids do not. */
CAROM_API carom_status carom_body_id(const carom_world* world, size_t index, carom_id* body);
CAROM_API carom_status carom_body_index(const carom_world* world, carom_id body, size_t* index);
CAROM_API carom_status carom_body_find(carom_world* world, const char* name, carom_id* body);
/** Of a wall too, for carom_free. */
CAROM_API carom_status carom_body_name(const carom_world* world, carom_id body, char** name);
/** False once it has been removed, and for a wall. */
CAROM_API bool carom_body_exists(const carom_world* world, carom_id body);
CAROM_API carom_status carom_body_state(const carom_world* world, carom_id body, carom_state* state);
/** Of `count` bodies from the index `first` on. */
CAROM_API carom_status carom_body_states(const carom_world* world, size_t first, size_t count, carom_state* states);

/** From JSON, as a body of a scene file. */
CAROM_API carom_status carom_body_add(carom_world* world, const char* json, carom_id* body);
/** Its joints and springs go with it. */
CAROM_API carom_status carom_body_remove(carom_world* world, carom_id body);
/** Places bodies where they overlap nothing. Give a jointed assembly its new pose in one call. */
CAROM_API carom_status carom_body_set_states(carom_world* world, const carom_id* bodies, const carom_state* states,
                                             size_t count);
CAROM_API carom_status carom_body_set_velocity(carom_world* world, carom_id body, const carom_vector* velocity);
CAROM_API carom_status carom_body_set_spin(carom_world* world, carom_id body, const carom_vector* spin);
/** At the centre of mass, until they are set again. NULL is zero. */
CAROM_API carom_status carom_body_set_force(carom_world* world, carom_id body, const carom_vector* force,
                                            const carom_vector* torque);
CAROM_API carom_status carom_body_apply_impulse(carom_world* world, carom_id body, const carom_vector* impulse,
                                                const carom_vector* point);
CAROM_API carom_status carom_body_set_drag(carom_world* world, carom_id body, double linear, double angular);

/** A stroke of a pool cue, as in docs/pool.md. */
typedef struct carom_stroke {
  double speed;
  /** Where the cue points, seen from above. */
  carom_vector aim;
  /** How far to the right of the centre the tip touches, as a share of the radius. */
  double side;
  /** How far above the centre it touches. */
  double height;
  /** Of the butt above the level, in radians. */
  double elevation;
  /** The cue pins the ball to the table, as in a massé. */
  bool pinned;
} carom_stroke;

/** Gives a ball the velocity and spin that the stroke would give it at rest. */
CAROM_API carom_status carom_body_strike(carom_world* world, carom_id ball, const carom_stroke* stroke);

/** @}
 * @name Joints
 * @{ */

CAROM_API carom_status carom_joint_id(const carom_world* world, size_t index, carom_id* joint);
CAROM_API carom_status carom_joint_find(const carom_world* world, const char* name, carom_id* joint);
/** Of a pin in 2D, a hinge or a slider. */
CAROM_API carom_status carom_joint_state(const carom_world* world, carom_id joint, double* position, double* speed);
/** From JSON, as a joint of a scene file without its "bodies". */
CAROM_API carom_status carom_joint_add(carom_world* world, carom_id a, carom_id b, const char* json, carom_id* joint);
CAROM_API carom_status carom_joint_remove(carom_world* world, carom_id joint);
/** A `max_force` of 0 turns it off. */
CAROM_API carom_status carom_joint_set_motor(carom_world* world, carom_id joint, double speed, double max_force);
/** A steady torque, or force along a slider, in place of its motor. */
CAROM_API carom_status carom_joint_set_force(carom_world* world, carom_id joint, double force);

/** @}
 * @name Events
 * @{ */

typedef enum carom_event_kind {
  /** A contact took an impulse, or a pocket took a body. */
  CAROM_IMPACT = 0,
  /** One of the two is a sensor. */
  CAROM_ENTER = 1,
  CAROM_LEAVE = 2
} carom_event_kind;

typedef struct carom_event {
  double time;
  carom_id a, b;
  carom_vector point;
  /** Of unit length, from `a` to `b`. */
  carom_vector normal;
  /** On `b`. */
  double impulse;
  carom_vector friction_impulse;
  /** A carom_event_kind. */
  int32_t kind;
} carom_event;

/** A world starts without. While it records them it uses one thread. */
CAROM_API carom_status carom_world_record_events(carom_world* world, bool records);
/** Those since the last call. They belong to the world, and are valid until the next call. */
CAROM_API carom_status carom_world_take_events(carom_world* world, const carom_event** events, size_t* count);
/** The notes that came since the last call while events were recorded, for carom_free. Each has its "code" and "time",
 * and the "point" of the last impact, if there was one. */
CAROM_API carom_status carom_world_take_notes(carom_world* world, char** json);
/** Starts the command line's event log. The file appears whole at carom_world_finish_log, or not at all. */
CAROM_API carom_status carom_world_start_log(carom_world* world, const char* file);
CAROM_API carom_status carom_world_finish_log(carom_world* world);

/** @}
 * @name Queries
 * A shape is JSON, as a body of a scene file.
 * @{ */

typedef struct carom_cast {
  carom_vector direction;
  /** 0 is no limit. */
  double max_distance;
  /** Bodies to pass through. */
  const carom_id* ignored;
  size_t ignored_count;
} carom_cast;

typedef struct carom_hit {
  /** CAROM_NO_ID if nothing was hit. */
  carom_id body;
  double distance;
  carom_vector point;
  /** Out of the body, and of unit length. */
  carom_vector normal;
} carom_hit;

typedef struct carom_proximity {
  /** Between the surfaces, and negative if they overlap. */
  double distance;
  carom_vector on_a, on_b;
  /** From a to b, and of unit length. */
  carom_vector normal;
} carom_proximity;

CAROM_API carom_status carom_cast_ray(const carom_world* world, const carom_vector* origin, const carom_cast* cast,
                                      carom_hit* hit);
CAROM_API carom_status carom_cast_shape(const carom_world* world, const char* shape, const carom_cast* cast,
                                        carom_hit* hit);
/** Counts the bodies that hold a point, and writes the first `capacity` of them. */
CAROM_API carom_status carom_bodies_at(const carom_world* world, const carom_vector* point, carom_id* bodies,
                                       size_t capacity, size_t* count);
/** Counts the bodies that overlap a shape, and writes the first `capacity` of them. */
CAROM_API carom_status carom_bodies_in(const carom_world* world, const char* shape, carom_id* bodies, size_t capacity,
                                       size_t* count);
CAROM_API carom_status carom_body_proximity(const carom_world* world, carom_id a, carom_id b,
                                            carom_proximity* proximity);

/** @}
 * @name Drawing and editing
 * docs/c.md describes the JSON, which is for carom_free.
 * @{ */

/** Each body's outlines and pose, with the region that they take up. */
CAROM_API carom_status carom_scene_figure(const char* scene, char** json);
/** Where the ends of the joints and springs are now. */
CAROM_API carom_status carom_world_links(const carom_world* world, char** json);
/** In 2D: the shift that makes the body of this index just touch its one or two nearest neighbours within `reach`.
 * It does not look through a periodic side. */
CAROM_API carom_status carom_scene_snap(const char* scene, size_t body, double reach, carom_vector* shift);

/** @} */

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size, cppcoreguidelines-*) */

#endif
