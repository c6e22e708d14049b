<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.petmemory.PetMemory</id>
  <name>PetMemory</name>
  <summary>See what your AI companion remembers, and erase it for good</summary>
  <summary xml:lang="ko">AI 컴패니언의 기억을 확인하고 영구 삭제하세요</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>PetMemory shows the conversations, preferences and facts that an AI companion keeps about you, as they stood on any date. You can correct them, and erase them from every date and every byte of the store.</p>
    <p xml:lang="ko">PetMemory는 AI 컴패니언이 간직한 대화, 취향, 나에 대한 사실을 원하는 날짜 기준으로 보여 줍니다. 틀린 기억은 바로잡고, 지우고 싶은 기억은 모든 날짜와 저장소에서 흔적 없이 지울 수 있습니다.</p>
  </description>
  <launchable type="desktop-id">petmemory.desktop</launchable>
  <provides>
    <binary>petmemory</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
