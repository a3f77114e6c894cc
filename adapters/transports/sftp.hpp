#pragma once

#include "adapters/transports/source_file.hpp"
#include "adapters/transports/ssh_channel.hpp"

namespace podwave::io {

/// Copies a file over a channel that is open and unused. libssh's own SFTP client blocks, so this speaks the few
/// messages that it needs of version 3 (draft-ietf-secsh-filexfer-02).
Task<std::optional<Fault>> put_by_sftp(SshChannel& channel, SourceFile& file, std::string remote_path,
                                       Deadline deadline, std::chrono::seconds stall_limit);

}  // namespace podwave::io
