# Builds with IRSCAN_SANITIZE. LLVM, RE2 and oneTBB come compiled, so only irscan's code is checked.
add_compile_options(-fsanitize=${IRSCAN_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
add_link_options(-fsanitize=${IRSCAN_SANITIZE})
add_compile_definitions(IRSCAN_SANITIZED _GLIBCXX_ASSERTIONS)
