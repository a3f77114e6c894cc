#pragma once

#include "adapters/transports/pace.hpp"
#include "adapters/transports/source_file.hpp"
#include "adapters/transports/ssh_channel.hpp"

namespace podwave::io {

struct CopyTimes {
  Deadline deadline;
  std::chrono::seconds stall_limit;
  std::optional<Pace> pace;
};

/// Copies a file over a channel that is open and unused. libssh's own SFTP client blocks, so this speaks the few
/// messages that it needs of version 3 (draft-ietf-secsh-filexfer-02).
Task<std::optional<Fault>> put_by_sftp(SshChannel& channel, SourceFile& file, std::string remote_path, CopyTimes times);

}  // namespace podwave::io
