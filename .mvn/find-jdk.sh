# Sourced by the launcher and by CI.

# Prints the home of a JDK 25, or fails. With WEFT_JAVA_HOME set, looks nowhere else.
find_jdk() {
    local home homes
    if [[ -n ${WEFT_JAVA_HOME:-} ]]; then
        homes=("$WEFT_JAVA_HOME")
    else
        homes=("${JAVA25_HOME:-}" "${JAVA_HOME:-}")
        if home=$(command -v javac) && home=$(readlink -f "$home"); then
            homes+=("${home%/bin/javac}")
        fi
        homes+=(/usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk*
            {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home
            /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home
            "${HOME:-}"/{.sdkman/candidates/java,.jdks,.asdf/installs/java,.local/share/mise/installs/java}/*)
    fi
    for home in "${homes[@]}"; do
        if [[ -n $home && -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[".-]' "$home/release"; then
            (CDPATH='' cd -- "$home" && pwd)
            return
        fi
    done
    return 1
}
