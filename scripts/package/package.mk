# make install, uninstall, dist, deb and test-install.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

COMMANDS = $(notdir $(TOOLS) $(WRAPPERS))
PAGES = $(notdir $(wildcard man/*.[157]))
# These serve the tests, or are parts of the sources that include them.
PRIVATE_HEADERS = %fuzz.h %/unit.h %_weights.h %/match/cells.h %/match/sweep.h
HEADERS = $(patsubst common/%,%,$(filter-out $(PRIVATE_HEADERS),$(wildcard common/*/*.h)))
TARBALL = $(BUILD)/penpipe-$(VERSION).tar.gz

.PHONY: install uninstall dist deb test-install

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(COMPLETIONDIR)"
	@install -m 755 $(COMMANDS:%=$(BUILD)/bin/%) "$(DESTDIR)$(BINDIR)"
	@install -m 644 $(LIBRARY) "$(DESTDIR)$(LIBDIR)"
	@set -e; for header in $(HEADERS); do \
		install -D -m 644 common/$$header "$(DESTDIR)$(INCLUDEDIR)/penpipe/$$header"; done
	@set -e; for page in $(PAGES); do \
		install -D -m 644 man/$$page "$(DESTDIR)$(MANDIR)/man$${page##*.}/$$page"; done
	@install -m 644 scripts/package/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/penpipe"
	@set -e; for command in $(COMMANDS); do ln -sf penpipe "$(DESTDIR)$(COMPLETIONDIR)/$$command"; done
	@printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: penpipe' \
		'Description: Digital ink and signature verification from video' 'Version: $(VERSION)' \
		'Requires: $(PACKAGES)' 'Cflags: -I"$${includedir}/penpipe"' \
		'Libs: -L"$${libdir}" -lpenpipe -Wl,--as-needed -fopenmp -lcsv -lm' | \
		install -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/penpipe.pc"

uninstall:
	@for command in $(COMMANDS); do \
		rm -f "$(DESTDIR)$(BINDIR)/$$command" "$(DESTDIR)$(COMPLETIONDIR)/$$command"; done
	@for page in $(PAGES); do rm -f "$(DESTDIR)$(MANDIR)/man$${page##*.}/$$page"; done
	rm -f "$(DESTDIR)$(LIBDIR)/libpenpipe.a" "$(DESTDIR)$(LIBDIR)/pkgconfig/penpipe.pc" \
		"$(DESTDIR)$(COMPLETIONDIR)/penpipe"
	rm -rf "$(DESTDIR)$(INCLUDEDIR)/penpipe"

dist:
	@mkdir -p $(BUILD)
	scripts/package/tarball penpipe-$(VERSION) $(TARBALL)

deb: all
	scripts/need dpkg-dev
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/debian/penpipe PREFIX=/usr
	scripts/package/deb $(VERSION) $(BUILD)

test-install: deb dist
	scripts/package/test-install $(BUILD)/penpipe_$(VERSION)_$$(dpkg --print-architecture).deb $(TARBALL)
