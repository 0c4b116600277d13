# shellcheck shell=bash
# The part of ./winnow that keeps a checkout built.

is_built() {
  [[ -f $builds/current ]] || return 1
  read -r build <"$builds/current"
  build=$builds/$build
  # A folder's own time shows that a file in it was added or deleted.
  [[ -f $build/sources.stamp && -z $(find "$root"/{.,core,cli}/pom.xml "$root"/{core,cli}/src/main \
    -newer "$build/sources.stamp" -print -quit) ]] || return 1
  [[ ! $remote ]] || [[ -d $build/remote && -z $(find "$root"/remote/{.,redis,s3a}/pom.xml \
    "$root"/remote/{.,redis}/src/main -newer "$build/sources.stamp" -print -quit) ]] || return 1
  [[ ! $lakes ]] || [[ -d $build/lakes && -z $(find "$root"/lakes/{pom.xml,src/main} \
    -newer "$build/sources.stamp" -print -quit) ]] || return 1
  [[ $module == cli ]] || [[ -d $build/spark && -z $(find "$root"/{spark,spark/{lines,relocated},sql,remote/redis}/pom.xml \
    "$root"/{spark,sql,remote/redis}/src/main "$root/spark/src/shims" -newer "$build/sources.stamp" -print -quit) ]]
}

# Each build has its own copy of the jars, so that no command that is still running sees them change.
run_maven() {
  local previous=${build:-} modules=$module${remote:+,remote}${lakes:+,lakes} old jar
  # Adding one optional part keeps the others, or commands that take turns would each build again.
  if [[ $modules != cli ]]; then
    [[ ! -d $previous/spark ]] || modules+=,sql
    [[ ! -d $previous/remote ]] || modules+=,remote
    [[ ! -d $previous/lakes ]] || modules+=,lakes
  fi
  command -v mvn >/dev/null || fail "Winnow must be built, and Maven is missing. Install Maven 3.8 or later."
  echo "winnow: Building. The first time, this downloads libraries and takes a minute or two."
  build=$(mktemp -d "$builds/build-XXXXXX")
  chmod 755 "$build"
  touch "$build/sources.stamp"
  if ! (cd "$root" && mvn --batch-mode --quiet -pl "$modules" -am -Dlauncher.directory="$build" compile jar:jar) \
    >"$builds/build.log" 2>&1; then
    rm -rf "$build"
    cat "$builds/build.log"
    fail "The build failed; Maven's output is above. It needs JDK 17 or later."
  fi
  for jar in "$build"/*.jar; do
    rm -f "$build"/{remote,lakes}/"${jar##*/}"
  done
  echo "${build##*/}" >"$builds/next"
  mv "$builds/next" "$builds/current"
  for old in "$builds"/build-*; do
    [[ $old == "$build" || $old == "$previous" ]] || rm -rf "$old"
  done
}

use_checkout() {
  builds=$root/cli/target/launcher
  spark_options=$root/spark/jvm.options
  ! is_built || ! is_trained || return 0
  { mkdir -p "$builds" 2>/dev/null && lock "$builds"; } ||
    fail "Cannot write to $builds. Run winnow once as the owner of $root."
  is_built || run_maven
  is_trained || train
  unlock
}
