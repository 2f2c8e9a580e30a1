// The part of a checkpoint that does not depend on any engine's insides.
#pragma once

#include "io/checkpoint/sections.hpp"
#include "world/world_parts.hpp"

namespace carom::detail {

/// The sections "scene", "present" or for a gas "balls", "totals", "carryover", and after an edit "ids".
void write_stable_part(SectionWriter& file, const WorldParts& parts);

/// An engine of the `exact` kind is made on the saved scene, for its own state to be loaded over it. With none, the
/// present state is started as a scene. Neither has the carryover yet.
std::unique_ptr<WorldParts> read_stable_part(SectionReader& file, std::optional<EngineKind> exact,
                                             const CustomLaw* custom_law);

void persist(Archive& archive, Tally& tally);
void persist(Archive& archive, History& history);

} // namespace carom::detail
