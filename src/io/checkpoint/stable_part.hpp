// The part of a checkpoint that does not depend on any engine's insides.
#pragma once

#include "io/checkpoint/sections.hpp"
#include "world/world_parts.hpp"

namespace carom::detail {

enum class EngineKind : std::uint8_t { balls, rigid };

/// The sections "scene", which the model holds, and "present", or for a gas "balls".
void write_scene_and_state(SectionWriter& file, const World& world);

/// Gives `parts`, which has its history, a model and an engine. An engine of the `exact` kind is made on the saved
/// model, for its own state to be loaded over it. With none, the present state is started as a scene.
void make_model_and_engine(SectionReader& file, std::optional<EngineKind> exact, const CustomLaw* custom_law,
                           WorldParts& parts);

void persist(Archive& archive, Tally& tally);
void persist(Archive& archive, History& history);

} // namespace carom::detail
