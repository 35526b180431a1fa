; The Windows installer. packaging/downloads.py defines VERSION, FOLDER, ICON and OUTPUT.
; It installs for one user, so it needs no administrator, and it never touches the GM's data folder.
Unicode true
!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\GM Tracker.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\GMTracker"

Name "GM Tracker"
BrandingText "GM Tracker ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\GM Tracker"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor lzma

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This puts GM Tracker in your Start menu, and has it open .encounter and .campaign files.$\r$\n$\r$\nIt replaces any earlier version, and keeps your fights, library and settings."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's file cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "GM Tracker is running. Close it, then press Retry." /SD IDCANCEL IDCANCEL`
      Abort "GM Tracker is running."
    ${EndIf}
  ${Loop}
!macroend

; By name, so that anything which the GM has saved beside the program stays.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\gmtracker.exe"
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "${PROGRAM}"
  Delete "$INSTDIR\gmtracker.exe"
!macroend

!macro Associate ENDING
  WriteRegStr HKCU "Software\Classes\.${ENDING}" "" "GMTracker.${ENDING}"
  WriteRegStr HKCU "Software\Classes\GMTracker.${ENDING}" "" "GM Tracker ${ENDING}"
  WriteRegStr HKCU "Software\Classes\GMTracker.${ENDING}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\GMTracker.${ENDING}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

; The ending's own key stays, since another program may have taken it over.
!macro Dissociate ENDING
  DeleteRegKey HKCU "Software\Classes\GMTracker.${ENDING}"
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section Install
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS" ; the folder that the shortcut starts in
  CreateShortcut "$SMPROGRAMS\GM Tracker.lnk" "${PROGRAM}"
  !insertmacro Associate encounter
  !insertmacro Associate campaign
  !insertmacro AnnounceAssociations
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "GM Tracker"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The GM Tracker contributors"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\GM Tracker.lnk"
  !insertmacro Dissociate encounter
  !insertmacro Dissociate campaign
  !insertmacro AnnounceAssociations
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
