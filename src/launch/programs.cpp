#include "launch/programs.h"

#include <array>
#include <unordered_set>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::launch {
namespace {

constexpr std::string_view kPlainUtilities =
    // Files and text.
    "awk base64 basename cat chgrp chmod chown cmp cp cut dd df diff dirname du echo egrep envsubst expr false find "
    "grep gunzip gzip head install jq ln ls md5sum mkdir mkfifo mktemp mv printf readlink realpath rev rm rmdir rsync "
    "sed seq sha1sum sha256sum sha512sum sort stat sync tail tar tee test touch tr true uniq unzip wc yq zip "
    // The system and the network.
    "curl date dig free getent grpc-health-probe grpc_health_probe grpcurl host hostname id inotifywait ip iptables "
    "kill "
    "killall mount nc netstat nproc nslookup openssl pause pgrep pidof ping pkill printenv ps pwd sleep socat ss "
    "sysctl "
    "uname update-ca-trust wget which whoami "
    // Clients, which may run java elsewhere.
    "aws az docker gcloud git gsutil helm kcat kafkacat kubectl mongosh mysql oc pg_isready psql redis-cli ssh "
    // Servers.
    "envoy fluent-bit httpd nginx redis-server";

constexpr std::string_view kRunnersOfPrograms =
    "apk apt apt-get dnf microdnf update-ca-certificates xargs yum "
    "bun deno dotnet gunicorn node npm npx perl php php-fpm pip python python2 python3 ruby uvicorn yarn";

std::unordered_set<std::string_view> setOf(std::string_view names) {
  const std::vector<std::string_view> list = split(names);
  return {list.begin(), list.end()};
}

constexpr std::array kWrappers = {
    Wrapper{"__cacert_entrypoint.sh"},
    Wrapper{"busybox"},
    Wrapper{"catatonit"},
    Wrapper{"chroot", "--userspec --groups", 1},
    Wrapper{"docker-init", "-p -e"},
    Wrapper{"dumb-init", "-r --rewrite"},
    Wrapper{"env", "-u --unset -C --chdir"},
    Wrapper{"gosu", "", 1},
    Wrapper{"ionice", "-c -n --class --classdata"},
    Wrapper{"linkerd-await", "-p -b -t --port --backoff --timeout"},
    Wrapper{"nice", "-n --adjustment"},
    Wrapper{"nohup"},
    Wrapper{"setpriv", "--reuid --regid --groups --inh-caps --ambient-caps --bounding-set"},
    Wrapper{"setsid"},
    Wrapper{"stdbuf", "-i -o -e"},
    Wrapper{"su-exec", "", 1},
    Wrapper{"time", "-f -o"},
    Wrapper{"timeout", "-s -k --signal --kill-after", 1},
    Wrapper{"tini", "-p -e"},
    Wrapper{"tini-static", "-p -e"},
};

}  // namespace

bool isShell(std::string_view name) { return isOneOf(name, {"sh", "bash", "ash", "dash", "ksh"}); }

bool isUtility(std::string_view name) {
  static const auto kNames = setOf(kPlainUtilities);
  return kNames.contains(name) || runsOtherPrograms(name);
}

bool runsOtherPrograms(std::string_view name) {
  static const auto kNames = setOf(kRunnersOfPrograms);
  return kNames.contains(name) || name.ends_with(".py") || name.ends_with(".js") || name.starts_with("python3.");
}

const Wrapper* findWrapper(std::string_view name) {
  const auto* found = std::ranges::find(kWrappers, name, &Wrapper::name);
  return found == kWrappers.end() ? nullptr : found;
}

std::size_t wrappedCommandAt(const Wrapper& wrapper, std::span<const std::string> argv) {
  const std::vector<std::string_view> withValue = split(wrapper.optionsWithValue);
  std::size_t index = 1;
  while (index < argv.size() && argv[index].starts_with('-')) {
    const std::string& option = argv[index++];
    if (option == "--") break;
    if (std::ranges::count(withValue, option) > 0) ++index;
  }
  return std::min(index + wrapper.operands, argv.size());
}

ShellCall readShellCall(std::span<const std::string> argv) {
  ShellCall call{.operand = 1};
  while (call.operand < argv.size() && startsWithOneOf(argv[call.operand], {"-", "+"})) {
    const std::string& option = argv[call.operand++];
    if (option == "--" || option == "-") break;
    call.login |= option == "--login";
    if (option.starts_with("--")) continue;
    call.login |= contains(option, "l");
    call.inlineCode |= contains(option, "c");
    call.operand += std::ranges::count(option, 'o') + std::ranges::count(option, 'O');
  }
  return call;
}

}  // namespace ergoguard::launch
