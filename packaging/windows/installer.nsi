; A per-user installer. It never touches the memories, which live in a folder of their own.
; dev.py defines VERSION, BUNDLE, ICON and OUTPUT.

; NSIS for Windows comes with 32-bit stubs only; Wine here runs 64-bit programs only.
!ifdef NSIS_WIN32_MAKENSIS
  Unicode true
!else
  Target amd64-unicode
!endif
!include MUI2.nsh
!include LogicLib.nsh
!include FileFunc.nsh
!include WinVer.nsh

!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\PetMemory"
!define SHORTCUT "$SMPROGRAMS\PetMemory.lnk"

Name "PetMemory"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\PetMemory"
InstallDirRegKey HKCU "${REGISTRY}" "InstallLocation"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
BrandingText "PetMemory ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\petmemory-window.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(MemoriesStay)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "Korean"

LangString MemoriesStay ${LANG_ENGLISH} "This removes the app. Your memories stay on this computer: to erase them, erase Everything in PetMemory first."
LangString MemoriesStay ${LANG_KOREAN} "앱만 제거하며, 기억은 이 컴퓨터에 남습니다. 기억도 지우려면 먼저 PetMemory에서 모두 영구 삭제하세요."
LangString StillRunning ${LANG_ENGLISH} "PetMemory is running. Close it, and any assistant that is connected to it, then try again."
LangString StillRunning ${LANG_KOREAN} "PetMemory가 실행 중입니다. PetMemory와 여기에 연결된 어시스턴트를 닫은 뒤 다시 시도해 주세요."
LangString TooOld ${LANG_ENGLISH} "PetMemory needs Windows 10 or newer."
LangString TooOld ${LANG_KOREAN} "PetMemory는 Windows 10 이상에서 실행됩니다."

; A running program cannot be opened for writing, and replacing half of its files would break it.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
      Abort "$(StillRunning)"
    ${EndIf}
  ${Loop}
!macroend

; By name, so that nothing else in the folder can be lost.
!macro RemoveProgram
  !insertmacro WaitUntilClosed petmemory-window.exe
  !insertmacro WaitUntilClosed petmemory.exe
  ${If} ${FileExists} "$INSTDIR\petmemory.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\petmemory-window.exe"
    Delete "$INSTDIR\petmemory.exe"
    Delete "$INSTDIR\LICENSE.txt"
    Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  ${EndIf}
!macroend

Section
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_OK|MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort "$(TooOld)"
  ${EndIf}
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\petmemory-window.exe"

  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegStr HKCU "${REGISTRY}" "DisplayName" "PetMemory"
  WriteRegStr HKCU "${REGISTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${REGISTRY}" "DisplayIcon" "$INSTDIR\petmemory-window.exe"
  WriteRegStr HKCU "${REGISTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${REGISTRY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${REGISTRY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${REGISTRY}" "EstimatedSize" $0
  WriteRegDWORD HKCU "${REGISTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${REGISTRY}" "NoRepair" 1
SectionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${REGISTRY}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
