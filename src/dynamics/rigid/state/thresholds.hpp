// The rigid engine's thresholds. None has a unit: each is a share or a multiple of something at hand. Those that follow
// from a scene's accuracy are in precision.hpp, and those that pick an island's mode in islands/mode_policy.cpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace carom::detail::threshold {

// The broad phase

/// Of a collider's bounding radius.
inline constexpr double thinnest_skin = 0.3;
/// A skin doubles with no more pairs than the first, and halves with more than the second.
inline constexpr std::size_t few_neighbours = 2;
inline constexpr std::size_t many_neighbours = 6;
/// With more, a skin thins twice as fast.
inline constexpr std::size_t crowded_neighbours = 4 * many_neighbours;
/// A fat box is made anew once its skin is this many times the room that is left.
inline constexpr double skin_in_room = 3;
/// The skin of a body that must be able to reach so far in a time step.
inline constexpr double skin_in_reach = 1.5;
/// With fewer, a collider would be paired with many images of another.
inline constexpr double skins_a_period = 4;
/// Of the coordinates: a thinner skin would be left by round-off alone.
inline constexpr double skin_blur = 1e-9;
/// A piece counts as at least the body's size over this, or a tiny one would set the pace of all.
inline constexpr double skin_pieces_a_body = 16;

// The time of impact

/// In radians. Past it, the series of a sine is cut off too early.
inline constexpr double widest_turn = 0.7;
/// Of the depth that counts as sinking: an error that does not matter.
inline constexpr double negligible_share = 1e-3;
/// The time that a look covers, in the times that the pair takes to cross its distance.
inline constexpr double window_in_distances = 4;
/// Each look that finds nothing doubles the next window, which must not overflow.
inline constexpr int most_idle_looks = 200;
/// A body joins a stepping island when its reach is this many times the gap that is left beyond it.
inline constexpr double padding_in_gaps = 8;
/// A soft corner that has sunk in is next looked at when it is so many times as deep, or has sunk by a size over this.
inline constexpr double soft_look_growth = 1e4;
inline constexpr double soft_looks_a_size = 16;
/// A gap's series is trusted while its error is the depth that counts as sinking, over this.
inline constexpr double gap_errors_a_sink = 32;
/// A gap must fall by that depth over this before it is an event, whatever its floor.
inline constexpr double least_falls_a_sink = 4;
/// A cap whose rim rises by less than a sink over this lies flat.
inline constexpr double flat_rises_a_sink = 64;
/// Pieces whose squared distance dips by less than so many such depths, and that are more than so many radii apart, are
/// looked at again when they have come to this share of their distance.
inline constexpr double fine_dip = 1024;
inline constexpr double fine_distance = 32;
inline constexpr double fine_approach = 1.0 / 16;
/// The normal of two edges is found afresh when the sine between them has fallen to this share.
inline constexpr double crossing_shrink = 0.5;

// Finding contacts

/// The overlap that still counts as a touch: so many times what a scene may start with, and at least so many touches.
inline constexpr double overlap_in_run = 1.5;
inline constexpr double touches_an_overlap = 4;
/// Of their thicknesses: soft bodies that overlap by more are crushed, though never by less than a size over this.
inline constexpr double soft_crush = 0.49;
inline constexpr double soft_crushes_a_size = 16;
/// Where bodies overlap, the end of a face is placed only to their depth over this.
inline constexpr double depths_a_blur = 8;
/// A pin counts if it lies deeper than the contacts beside it by the depth of sinking over this.
inline constexpr double pin_leads_a_sink = 4;
/// A soft contact inherits the past of one that lay within a size over this.
inline constexpr double heir_shifts_a_size = 8;
/// On another piece, it does so only if their normals are as near as this.
inline constexpr double flush_cosine = 0.99;
/// Of the constraint's size. Sharp edges need no fence on their normal, since a face would meet first. This one only
/// tells when they have swung right through parallel.
inline constexpr double swung_share = 0.1;
/// In tolerances for overlap: a time step may leave a body this far from a pocket that it has met.
inline constexpr double pocket_reach = 8;
/// In the same: a deeper overlap that a body is placed with is kept.
inline constexpr double kept_overlap = 4;

// Soft contacts

/// Unloading is stiffer than loading by the inverse square of the restitution, but of no less than this.
inline constexpr double steepest_restitution = 1.0 / 16;
/// Phases overlap by at least so many round-offs, and in unloading by at most this share of the way.
inline constexpr double phase_round_offs = 4;
inline constexpr double phase_share = 1e-4;
/// In those margins: a phase is chosen only this far inside its limits, so that it lasts a while.
inline constexpr double phase_lead = 1.5;
/// In depths of sinking: a shallower contact is elastic.
inline constexpr double elastic_sinks = 256;
/// This share of a force does not matter, and its series is trusted to that over so many.
inline constexpr double soft_force_error = 1e-7;
inline constexpr double soft_errors_a_slack = 4;
/// The time in which a lasting contact's tangential dashpot relaxes, in radians of its swing.
inline constexpr double shear_relaxation = 0.5;
/// Of the speed that a full tangential spring would give. At a faster slip the force lags it by less than the inverse
/// square of this, in radians, and is taken to oppose it. The two forms overlap by this share.
inline constexpr double fast_slip = 64;
inline constexpr double fast_slip_margin = 1e-4;

// Impacts

/// The steps of one impact: this many, and for each contact so many, and so many for each root of the mass ratio.
inline constexpr std::uint64_t least_step_budget = 20'000;
inline constexpr double budget_a_row = 500;
inline constexpr double budget_a_root_ratio = 20;
inline constexpr double greatest_budget_ratio = 1e16;
/// The solves with twice the digits that an impact may take: so many with friction, and else one for so many steps.
inline constexpr std::uint64_t frictional_rescues = 8;
inline constexpr std::uint64_t steps_a_rescue = 100;
/// In depths of sinking: a lasting contact's gap up to this is drift, and is drawn to zero. It may stray by this much
/// more.
inline constexpr double drift_sinks = 4;
inline constexpr double stray_sinks = 8;
/// An impact is chatter if its rebound is over within a time step over this.
inline constexpr double lively_flights_a_step = 10;
/// Of the speed of a fall through a near miss: a slower approach takes no near miss into its impact.
inline constexpr double slowest_blow = 30;

// The forces of lasting contacts

/// Of the forces on a contact's bodies: a smaller force is round-off.
inline constexpr double least_active = 1e-11;
/// Of the forces at hand: a greater one comes from constraints that are all but locked.
inline constexpr double wedged_force = 1e5;
/// Of the terms of their speeds: the scale at which redundant constraints may disagree.
inline constexpr double redundant_speeds = 16;
/// A smaller speed, in round-offs of its terms, is not worth stopping.
inline constexpr double speed_round_offs = 8;
/// Nor is a slip of less than the series' error over this.
inline constexpr double slips_a_noise = 16;
/// Of the energy of the speeds that are stopped: more is a sign of rows that all but depend on each other.
inline constexpr double most_stopped_energy = 1e3;
/// Of finding the friction again, after stopping a small motion has turned a slip.
inline constexpr int settling_tries = 4;
/// A slip is known to the slowest that has a direction, over this.
inline constexpr double slip_noises = 1024;
/// In errors of the series: a joint that parts faster needs an impact.
inline constexpr double joint_impact = 1e4;
/// Of its bound: a box with more force slips. A solver's force at the bound is short of it only by round-off.
inline constexpr double full_box = 1 - 1e-12;
/// A slack that no force can close, so that friction stays at its limit.
inline constexpr double boundless = 1e130;
/// The solver's stiff springs leave too much round-off for more. The series makes the forces exact.
inline constexpr double finest = 1e-9;
/// Of what the solver aims at: friction that is farther off its law is no answer.
inline constexpr double friction_errors = 32;
/// In tolerances, or errors of the series: a contact that moves by less is at rest.
inline constexpr double stirring = 16;
/// The tolerance of these forces: so many round-offs, and the accuracy over this.
inline constexpr double force_round_offs = 64;
inline constexpr double force_errors_an_accuracy = 16;
/// The solver goes on towards that over this, for at most so many rounds of friction.
inline constexpr double ideal_force_errors = 64;
inline constexpr int force_rounds = 40;
/// A force that does less than the tolerance over this is none.
inline constexpr double faint_forces = 4;
/// Of the friction. An equilibrium that needs all but this share of it may be missed.
inline constexpr double cone_error = 1e-4;
/// Of adding edges to the polygons that stand for the cones.
inline constexpr int most_edge_rounds = 30;

// Taylor series

/// Their coupling is dense, so more are cheaper in a stepping island.
inline constexpr std::size_t most_sliders = 200;
/// So are the self-stresses of redundant rows. With more, the rows that have the most room take every change of force.
inline constexpr std::size_t most_self_stresses = 100;
/// Of an island's largest force. A row with less than ample room takes less of a change, or it would pass its limit at
/// once, and again after each new start.
inline constexpr double ample_room = 1e-2;
inline constexpr double least_room = 1e-10;
/// With friction, a row follows from the others below this share of its diagonal. One that barely counted would take
/// forces far past their limits.
inline constexpr double redundant_friction_pivot = 1e-8;
/// Of its limit: friction that has no room for more.
inline constexpr double full_friction = 0.999;
/// Past this ratio, rows are judged to depend on each other as if the masses were equal.
inline constexpr double unequal_masses = 100;
/// A smaller pivot among contacts that slide is Painlevé's paradox.
inline constexpr double sliding_pivot = 1e-6;
/// Rows that have been judged so are left out only at round-off.
inline constexpr double weighed_pivot = 1e-16;
/// Of the kinetic energy. Stopping a drift can only lose some.
inline constexpr double most_gain = 1e-10;
/// In tolerances for overlap: the largest gap that is mended, and the largest shift that may mend it.
inline constexpr double mended_gap = 4;
inline constexpr double mending_shift = 8;
/// A gap of less than the coordinates' round-off over this has not drifted.
inline constexpr double drifts_a_round_off = 4;
/// In units of the island's pace. Motion that is a polynomial has no error to end its step, so each step may
/// be as long as all before it, between these.
inline constexpr double first_span = 4096;
inline constexpr double longest_span = 1e20;
/// Passes over a term go on, up to so many, while each divides the error by this.
inline constexpr int most_passes = 12;
inline constexpr double pass_gain = 16;
/// A large fixed body's error is measured by no more than so many of the island's first.
inline constexpr double widest_size_ratio = 1e3;
/// The error of a step is a share of so many times its travel, but of no less than this share of a size.
inline constexpr double size_in_travels = 4;
inline constexpr double least_travel = 1e-4;
/// In errors of position: those allowed in the last terms of the velocity and of the spin.
inline constexpr double velocity_errors = 4;
inline constexpr double spin_errors = 48;
/// In units of the island's pace: a step this short may be nearing a dead point.
inline constexpr double short_span = 0.05;
/// With friction, a step this short is in a jam, whose force grows without bound (Painlevé).
inline constexpr double jammed_span = 1e-9;
/// A spring counts as the force of its stretch by a size over this.
inline constexpr double spring_stretches_a_size = 1000;
/// So many round-offs of the forces on a body are no acceleration.
inline constexpr double rest_round_offs = 16;
/// A body's pace is at least its top speed over this, or round-off of that would set it.
inline constexpr double speed_memory = 1000;
/// Of the forces on its bodies: a contact lets go when it would pull this hard, and a box when it would pass its bound
/// by this much.
inline constexpr double least_pull = 1e-9;
/// Of the same: friction lets go when it would pass its limit by this much.
inline constexpr double least_excess = 1e-7;
/// A contact leaves its feature when it is so many touches past the end.
inline constexpr double fence_touches = 4;
/// Of its size: the error of a contact's place on a rim, in one series. The gap errs only by the square of that.
inline constexpr double rim_place_error = 1e-7;
/// A redundant row parts at the slowest slip over this, or at so many times the play of its joint.
inline constexpr double parting_slips = 64;
inline constexpr double parting_plays = 3;
/// The size of the last terms of an orientation's series. What is cut off is far smaller.
inline constexpr double turning_error = 1e-12;
/// In a path's units. A longer part would overflow its series.
inline constexpr double longest_turning = 1e25;
/// A spin that strays from its axis by less than the error of turning over this has one axis.
inline constexpr double straight_turns = 16;
/// Under a torque that bends its spin, a free flight starts afresh after so many.
inline constexpr double easy_radians = 256;
/// By which a guess at a time is shortened until it is safe.
inline constexpr double time_shrink = 0.8;

// Dead points

/// Pivots, which go as the square of the angle from the dead point. A small body on a long arm has small ones anywhere.
/// The widest is for linkages that are redundant too, whose misfit hides the dead point from nearer by.
inline constexpr std::array zones{1e-4, 1e-6, 1e-8, 1e-10};
/// Of the linkage's own energy: the most that a bend may turn aside. One that misses its dead point by much more than
/// the accuracy fails this, and its series then follows the turn that it truly takes. So does one that is slow there.
inline constexpr double slight_bend = 1e-4;
/// Of the shift: how well it is found.
inline constexpr double shift_error = 1e-4;
/// Of a leap until it is out of the zone, and of the search for the nearest pose at its end.
inline constexpr int most_doublings = 24;
inline constexpr int most_projections = 40;
/// Of the other moments: that of points in a line, about it.
inline constexpr double line_moment = 1e-12;
/// The shift is found to the joints' play over this.
inline constexpr double shift_errors_a_play = 8;
/// The first leap that is tried is the zone's width over this.
inline constexpr double leaps_a_zone = 4;

// Time steps

/// A body may move by so many times the step's share of its size, but by no more than this share.
inline constexpr double stride_in_steps = 4;
inline constexpr double longest_stride = 0.25;
/// In reaches. It is more than the time of impact's margin, or a body that it finds too near could be left out.
inline constexpr double gathered_reach = 1.25;
/// A taut rope shortens a step by no more than this factor.
inline constexpr double swings_a_step = 16;
/// Of a step that finds no way. After so many, the scene cannot go on.
inline constexpr int most_halvings = 14;
/// Of the smaller body's size: a contact this near is given to the solver, and one that it has loaded
/// may go this far past the end of its face.
inline constexpr double near_share = 0.02;
/// Of the same, in 3D: how far a normal may lean past its fence, and how near contacts stand in for each other.
inline constexpr double lean_share = 0.2;
inline constexpr double same_place_share = 1e-3;
/// Edges with a smaller sine between them have no steady normal.
inline constexpr double least_sine = 0.01;
/// A contact is also near within the bodies' travel over this. A moving wall's travel counts as a size over this.
inline constexpr double travels_a_margin = 4;
/// In tolerances for overlap: a gap within this is closed, and a shorter overlap of two faces is none.
inline constexpr double closed_gap = 4;
/// In the same: a body may have come in through a side that lies this much deeper than its travel explains.
inline constexpr double entry_depth = 8;
/// After so many tries, a pressed contact is held more firmly with each.
inline constexpr int loose_tries = 3;
/// Of Newton's method on the positions at the end of a step.
inline constexpr int most_tries = 12;
/// Of what the solver aims at: an error of friction that is worth a note.
inline constexpr double noted_friction_error = 100;
/// Of a whole step. Over a shorter time, the round-off of a gap would look like a speed.
inline constexpr double shortest_share = 1e-6;
/// Of a whole step. Shorter steps are tried first.
inline constexpr double shoving_share = 1.0 / 256;
/// An overlap counts this much in a shortened step, which need not mend what the last one left.
inline constexpr double short_step_overlap = 0.25;
/// Of the energy: a step that gains more is taken again, and less is shed.
inline constexpr double tolerable_gain = 1e-2;
/// Of the kinetic energy: the most of a loss that elastic bodies get back in one step. With more, round-off would set
/// their course.
inline constexpr double most_restored = 3;
/// The tolerance for overlap is at least so many round-offs of the farthest body.
inline constexpr double step_round_offs = 4;
/// An error names the constraints within this factor of the hardest pressed.
inline constexpr double named_impulses = 100;
/// How much worse an answer may be if the next try, or the next step, will mend it.
inline constexpr double roughness = 3e3;
/// The share by which friction may be off its limit, which is far less than a step's own error, and the rounds
/// that one solve may spend on it. The next solve goes on from there.
inline constexpr double friction_share = 1e-3;
inline constexpr int friction_rounds = 8;
/// Among more, friction is found less exactly.
inline constexpr std::size_t few_bodies = 12;
/// Past this, the warm solver may fail for want of digits, and no shorter step would help it.
inline constexpr double great_mass_ratio = 1e5;
/// Friction that is so many of those shares inside its limit is guessed to stick.
inline constexpr double sticking_shares = 4;
/// Of the tolerance: the solver goes on towards this while that is cheap.
inline constexpr double ideal_step_error = 1e-4;

/// Of the step's share of a fall. The square of that is the share by which a swing's energy may waver.
inline constexpr double swing_share = 0.25;
/// So many tries pull a link along its row at the start of the step, which damps no swing.
inline constexpr int shake_tries = 4;
/// Of its size: a link is taut if its force alone would move its bodies by this much in a step.
inline constexpr double taut_share = 0.06;

// Blows within a time step

/// Of the smallest size: the gap that all bodies in touch are given.
inline constexpr double vanishing_gap = 1e-6;
/// Of a step: contacts that close within this are one blow.
inline constexpr double same_instant = 1e-9;
/// So are the points of one pair whose gaps differ by less than the first share of a step's fall, and whose speeds
/// differ by less than the second share.
inline constexpr double flat_share = 0.1;
inline constexpr double same_approach = 0.05;
/// Of one pair in one step. More are a collapse, which is left to the solver.
inline constexpr int most_blows = 16;
/// Under a law that takes all contacts at once, a blow takes in up to so many bodies.
inline constexpr std::size_t most_struck_bodies = 32;
/// Of a size: how far a pair whose points all stay apart may move before the next look.
inline constexpr double blind_travel = 0.05;
/// Of the slowest rebound: a smaller kick changes no prediction.
inline constexpr double unfelt_share = 1e-3;

// Piles

/// In strides: the farthest that a body may go in a step.
inline constexpr double pile_reach = 3;
/// A fat box lies so many steps ahead of its body.
inline constexpr double steps_ahead = 1.5;
/// A pair is watched if a body that is struck could close it, by this share of the farthest that any goes.
inline constexpr double struck_travel = 0.5;
/// A pair that overlaps too deeply also gets rows for the points within this share of a size.
inline constexpr double next_points = 0.01;
/// In tolerances for overlap: a body that moves less is not placed again for its rows, and a pair that overlaps by more
/// gets new ones.
inline constexpr double unmoved_overlaps = 10;
inline constexpr double renewed_overlap = 0.75;
/// In the same, a step: the error that the sweeps may leave in the first half, and in the second, whose error the next
/// step mends. Each may take so many sweeps at a try.
inline constexpr double first_sweep_error = 0.85;
inline constexpr double second_sweep_error = 5;
inline constexpr int first_sweeps = 300;
inline constexpr int second_sweeps = 50;
/// They aim at this share of the farthest travel, or more at a coarse accuracy, and at least at this share of the
/// overlap at rest. The first half does so for up to so many sweeps.
inline constexpr int first_ideal_sweeps = 200;
inline constexpr double ideal_travel = 1e-3;
inline constexpr double ideal_rest = 0.03;
/// In sizes a step: a smaller error of the sweeps throws nothing up. A larger one may leave a false rebound of up to
/// this share of the pile's kinetic energy.
inline constexpr double harmless_sweep_error = 1e-4;
inline constexpr double false_rebound = 0.01;
/// An overlap of corners counts if it is wider than the farthest travel over this.
inline constexpr double travels_a_seam = 100;
/// In sizes: a part that is farther from the rest leaves the pile.
inline constexpr double stray_sizes = 2;
/// Of a step whose sweeps fail, before the direct solver is tried.
inline constexpr int most_pile_halvings = 3;
/// Of two pieces' thicknesses: a deeper overlap does not show how they met. Once their rows have been solved, what is
/// left is mostly the error of turning, which only rows made at the end can mend.
inline constexpr double deep_share = 0.02;
inline constexpr double deep_share_later = 0.2;
/// A row serves on while its normal's cosine is above the first, and its point has moved by less than this share of a
/// size.
inline constexpr double same_normal = 0.995;
inline constexpr double same_lever = 0.1;
/// Of a size: a contact that slips farther in a step slides.
inline constexpr double sliding_travel = 3e-4;

// Giving up

/// Events at one instant, or with no collision in an endless run: this many, and so many for each body and pair.
inline constexpr std::uint64_t patience = 200'000;
inline constexpr std::uint64_t patience_a_body = 100;
/// A body whose speed has grown so many times is being crushed.
inline constexpr double crush_growth = 1e5;

} // namespace carom::detail::threshold
