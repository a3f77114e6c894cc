#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::mellanox {

/// `mlx.copy`: puts the image on the host and checks it against the cards. Harmless to jobs.
io::Task<Success> copy_image(Attempt& attempt);
/// `mlx.burn`: writes it to each of the target's cards that does not hold it. A power cycle loads it.
io::Task<Success> burn_cards(Attempt& attempt);

/// Why a burn that ended with this status and these last words left its card without the image.
Failure explain_burn(int status, std::string_view output);

}  // namespace podwave::adapters::mellanox
